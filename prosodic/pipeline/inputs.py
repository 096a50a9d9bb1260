"""From what the user names to words in spoken order, with whatever audio belongs to them."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import Array, StreamKey, Transcript, factorise, group_rows
from prosodic.formats.detect import read_transcript

if TYPE_CHECKING:
    from prosodic.speech.audio import AudioSource

Source = StrPath | Transcript
_AUDIO_SUFFIXES = (".wav", ".flac", ".sph", ".mp3", ".opus", ".ogg", ".aif", ".aiff", ".m4a", ".mp4")
_STEREO_NAMES = (["A", "B"], ["1", "2"], ["0", "1"])


@dataclass(frozen=True)
class Speech:
    transcript: Transcript  # each stream in spoken order
    input_rows: Array  # where each word stood in the input
    audio: dict[StreamKey, "AudioSource"]

    def frames(self, key: StreamKey) -> Table:
        from prosodic.speech.frames import compute_frames

        rows = self.transcript.streams[key]
        return compute_frames(
            self.audio[key], np.column_stack([self.transcript.start[rows], self.transcript.end[rows]])
        )

    def aligned(self) -> tuple[Transcript, Transcript]:
        """The words with the aligner's times, and their phones."""
        from prosodic.speech.align import align

        transcript, phones = self.transcript, []
        start, end = transcript.start.copy(), transcript.end.copy()
        sources, distinct = factorise((key[0], self.audio[key]) for key in transcript.streams)
        for (_, source), rows in zip(distinct, group_rows(sources[transcript.stream_codes]), strict=True):
            words, found = align(transcript.take(rows), source)
            timed = np.isfinite(words.start)
            start[rows[timed]], end[rows[timed]] = words.start[timed], words.end[timed]
            phones.append(found)
        return transcript.with_times(start, end), Transcript.concatenate(phones)


def read_speech(
    sources: Sequence[Source], audio: StrPath | None = None, rttm: StrPath | None = None, kind: str | None = None
) -> Speech:
    """Audio alone is recognised, and words that mostly lack times are aligned to their audio."""
    parts: list[Speech] = []
    seen: set[StreamKey] = set()
    for number, source in enumerate(sources, 1):
        part = _read_one(source, kind)
        if seen & part.transcript.streams.keys():  # another file's recording that happens to have the same name
            part = _renamed(part, f"-{number}")
        seen |= part.transcript.streams.keys()
        parts.append(part)
    offsets = np.cumsum([0, *(len(part.transcript) for part in parts)])
    rows = np.concatenate([offsets[:0], *(part.input_rows + at for part, at in zip(parts, offsets, strict=False))])
    transcript = parts[0].transcript if len(parts) == 1 else Transcript.concatenate(part.transcript for part in parts)
    heard = {key: source for part in parts for key, source in part.audio.items()}
    if audio is not None:
        heard = _channels(transcript, audio)
    if heard and not heard.keys() >= transcript.streams.keys():
        raise InputError("only some of the inputs have audio", "Segment those apart from the others.")
    speech = Speech(transcript, rows, heard)
    if heard and 2 * np.isnan(transcript.start).sum() > len(transcript):
        speech = replace(speech, transcript=speech.aligned()[0])
    return speech if rttm is None else _diarised(speech, rttm)


def read_words(path: StrPath) -> Transcript:
    """One input in spoken order, without touching any audio."""
    return _read_one(path, None).transcript


def _read_one(source: Source, kind: str | None) -> Speech:
    if isinstance(source, Transcript):
        return Speech(source, np.arange(len(source)), {})
    if Path(source).is_dir():
        return _read_directory(Path(source))
    if kind is None and Path(source).suffix.lower() in _AUDIO_SUFFIXES:
        from prosodic.speech.audio import AudioSource
        from prosodic.speech.recognise import recognise

        words = recognise(sound := AudioSource(str(source)), Path(source).stem, "").words
        return Speech(words, np.arange(len(words)), dict.fromkeys(words.streams, sound))
    transcript, kind = read_transcript(source, kind)
    if kind != "ctm":  # every other format lists words as they were said
        return Speech(transcript, np.arange(len(transcript)), {})
    order = transcript.time_order()
    return Speech(transcript.take(order), order, {})


def _read_directory(folder: Path) -> Speech:
    from prosodic.formats.datadir import read_datadir

    dataset = read_datadir(folder, in_file_order=True)
    order = dataset.transcript.spoken_order()
    speech = Speech(dataset.transcript.take(order), order, {})
    if missing := [value for value in dataset.audio.values() if not value.endswith("|") and not Path(value).is_file()]:
        warnings.warn(f"{folder / 'wav.scp'}: {missing[0]} does not exist, so no audio is used", stacklevel=1)
    elif dataset.audio:
        from prosodic.speech.audio import AudioSource

        speech.audio.update({key: AudioSource.from_wav_scp(value) for key, value in dataset.audio.items()})
    return speech


def _renamed(speech: Speech, suffix: str) -> Speech:
    audio = {(recording + suffix, speaker): source for (recording, speaker), source in speech.audio.items()}
    return Speech(replace(speech.transcript, recording=speech.transcript.recording + suffix), speech.input_rows, audio)


def _channels(transcript: Transcript, path: StrPath) -> dict[StreamKey, "AudioSource"]:
    """Speakers A and B, or 1 and 2, of a stereo file are its channels."""
    from prosodic.speech.audio import AudioSource, open_audio

    if len(transcript.recordings) > 1:
        cause = f"one audio file cannot belong to {len(transcript.recordings)} recordings"
        raise InputError(cause, "Segment one at a time, or give a data directory with a wav.scp.", path=path)
    speakers = sorted(speaker for _, speaker in transcript.streams)
    with open_audio(AudioSource(str(path))) as sound:
        sound.check_covers(transcript.end)
        stereo = speakers in _STEREO_NAMES and sound.channels == 2
    return {
        key: AudioSource(str(path), channel=speakers.index(key[1]) if stereo else None) for key in transcript.streams
    }


def _diarised(speech: Speech, rttm: StrPath) -> Speech:
    from prosodic.formats.rttm import with_speakers

    order = np.lexsort((speech.transcript.clock(), speech.transcript.recording_codes))
    transcript = with_speakers(speech.transcript.take(order), rttm)
    by_recording = {recording: replace(source, channel=None) for (recording, _), source in speech.audio.items()}
    audio = {key: by_recording[key[0]] for key in transcript.streams if by_recording}
    return Speech(transcript, speech.input_rows[order], audio)
