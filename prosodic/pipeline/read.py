"""The first step: from what the user gives to words in order of time, with times that make sense."""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.files import StrPath
from prosodic.core.labels import YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.spans import refuse_too_many
from prosodic.formats.times import repaired
from prosodic.formats.transcripts import read_transcript, recording_name
from prosodic.pipeline.options import Options
from prosodic.pipeline.sources import Source, is_media, is_path
from prosodic.pipeline.speech import Speech


class Names:
    """Keeps apart the recordings of different inputs that happen to have the same name."""

    def __init__(self) -> None:
        self._speakers: dict[str, set[str]] = {}
        self._open: set[str] = set()  # names from inside a file, under which other files may add speakers

    def close(self, names: Iterable[str]) -> None:
        self._open.difference_update(names)

    def distinct(self, speech: Speech, source: Source, number: int) -> Speech:
        """A name that is taken gets the input's `number`."""
        speakers, renamed = defaultdict(set), {}
        for name, speaker in speech.words.streams:
            speakers[name].add(speaker)
        for name, own in speakers.items():
            may_share, free = not _is_named_after(name, source), name
            if not (may_share and name in self._open and own.isdisjoint(self._speakers[name])):
                while free in self._speakers or (free != name and free in speakers):
                    free = renamed[name] = f"{free}-{number}"
            self._speakers.setdefault(free, set()).update(own)
            if may_share:
                self._open.add(free)
        return speech.renamed(renamed) if renamed else speech


def _is_named_after(name: str, source: Source) -> bool:
    """Whether the name says only which file the words came from. A CTM always names its recordings itself."""
    return is_path(source) and name == recording_name(source) and not os.fspath(source).lower().endswith(".ctm")


def read_speech(
    sources: Iterable[Source],
    options: Options = Options(),  # noqa: B008
    audio: StrPath | None = None,
    rttm: StrPath | None = None,
    kind: str | None = None,
) -> Speech:
    names = Names()
    parts = [
        names.distinct(read_one(source, options, kind), source, number) for number, source in enumerate(sources, 1)
    ]
    return together(parts, options, audio, rttm)


def together(parts: list[Speech], options: Options, audio: StrPath | None, rttm: StrPath | None) -> Speech:
    """Several inputs as one, with the audio and the speakers that were given for all."""
    refuse_too_many(sum(len(part.words) for part in parts), None)
    speech = Speech.concatenate(parts).in_order()
    if audio is not None or speech.audio:
        from prosodic.pipeline.hearing import with_audio

        speech = with_audio(speech, audio, options).in_order()
    return speech if rttm is None else _diarised(speech, rttm)


def read_one(source: Source, options: Options, kind: str | None = None) -> Speech:
    if isinstance(source, Transcript):
        return Speech.of(repaired(source))
    if not is_path(source):
        from prosodic.formats.recognisers.reader import read_objects

        return Speech.of(repaired(read_objects(source, "")))
    if os.path.isdir(source):
        return _read_directory(Path(source))
    if kind is None and is_media(source):
        from prosodic.pipeline.hearing import recognised

        return recognised(source, options)
    words, found = read_transcript(source, kind, options.encoding)
    refuse_too_many(len(words), source)
    if found.in_any_order:
        return Speech.of(words).take(words.time_order())
    return Speech.of(repaired(words))


def _read_directory(folder: Path) -> Speech:
    from prosodic.formats.datadir import read_datadir

    dataset = read_datadir(folder, in_file_order=True)
    words = dataset.transcript
    if (folder / "segments").exists() and (folder / notes.OUR_FILES).exists():  # ours, with an utterance a sentence
        words = words.with_labels({notes.FINISHED: YES})
    speech = Speech(words, np.arange(len(words)), word_prosody=dataset.word_prosody)
    if missing := [value for value in dataset.audio.values() if not value.endswith("|") and not Path(value).is_file()]:
        warnings.warn(f"{folder / 'wav.scp'}: {missing[0]} does not exist, so no audio is used", stacklevel=1)
    elif dataset.audio:
        from prosodic.speech.audio import AudioSource

        sources = {key: AudioSource.from_wav_scp(value) for key, value in dataset.audio.items()}
        speech = replace(
            speech, audio={key: replace(s, channel=dataset.channels.get(key)) for key, s in sources.items()}
        )
    return speech


def _diarised(speech: Speech, rttm: StrPath) -> Speech:
    from prosodic.formats.rttm import with_speakers

    words = with_speakers(speech.words, rttm)
    by_recording = {recording: replace(source, channel=None) for (recording, _), source in speech.audio.items()}
    audio = {key: by_recording[key[0]] for key in words.streams if key[0] in by_recording}
    return replace(speech, words=words, audio=audio)
