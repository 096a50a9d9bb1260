"""Stage 1: reference labels for recognised words."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.files import write_json
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.datadir import read_datadir, write_datadir
from prosodic.formats.keyed import utterance_id
from prosodic.formats.transcripts.ctm import EXTRA_FIELDS, read_ctm
from prosodic.scoring.transfer import reference_speakers, renamed, transfer_labels

VENDOR_SENTENCE = "vendor-sentence"
TRANSFER_REPORT = "transfer.json"


def transfer_data(reference_dir: Path, recognised_path: Path, out: Path, time_limit: float) -> None:
    """Write the recognised words of the reference's recordings, with labels; or nothing, if there are none."""
    reference = read_datadir(reference_dir)
    recognised = _read_recognised(recognised_path, reference.transcript)
    if not len(recognised.transcript):
        print(f"{recognised_path} has no recording of {reference_dir}")
        return
    if np.nanmax(reference.transcript.end, initial=0) and np.isfinite(recognised.transcript.start).any():
        _check_origin(reference.transcript, recognised.transcript, recognised_path)
    words = spoken_words(recognised.transcript)
    own_sentences = words.label("sentence")
    transfer = transfer_labels(reference.transcript, replace(words, labels={}), time_limit)
    words = transfer.transcript
    if (own_sentences == YES).any():
        words = words.with_labels({VENDOR_SENTENCE: own_sentences})
    audio = recognised.audio or _shared_audio(reference, words)
    labels = words.label("sentence")
    report = {
        "reference_words": transfer.reference_words,
        "word_errors": transfer.word_errors,
        "wer": round(100 * transfer.word_errors / max(transfer.reference_words, 1), 2),
        "chance": round(100 * int((labels == YES).sum()) / max(int((labels != UNLABELLED).sum()), 1), 2),
    }
    write_json(out / TRANSFER_REPORT, report)
    write_datadir(out, Dataset(words, audio, recognised.phones))
    noises = len(recognised.transcript) - len(words)
    print(f"word error {report['wer']}%, chance error {report['chance']}%; {noises} noise tokens left out")


def _read_recognised(path: Path, reference: Transcript) -> Dataset:
    """The part that belongs to the reference's recordings, under the reference's ids."""
    if path.is_dir():
        recognised = read_datadir(path)
    else:
        words = read_ctm(path)
        utterances = {utterance_id(key): key for key in reference.streams}
        words = renamed(words, {key: utterances[key[0]] for key in words.streams if key[0] in utterances})
        words = label_written(replace(words, labels={k: v for k, v in words.labels.items() if k != EXTRA_FIELDS}))
        recognised = Dataset(words)
    recognised = recognised.only(reference.recordings)
    names = {key: (key[0], speaker) for key, speaker in reference_speakers(reference, recognised.transcript).items()}
    phones = None if recognised.phones is None else renamed(recognised.phones, names)
    audio = {names.get(key, key): source for key, source in recognised.audio.items()}
    return Dataset(renamed(recognised.transcript, names), audio, phones)


def _check_origin(reference: Transcript, recognised: Transcript, path: Path) -> None:
    """Times in other units, or from another origin, would pair no words and so erase every boundary."""
    spans = [
        [np.nanmax(side.start[side.recordings[name]], initial=0) for name in recognised.recordings]
        for side in (reference, recognised)
    ]
    expected, found = np.array(spans)[:, np.array(spans[0]) > 0].sum(axis=1)
    if expected > 60 and not 0.2 < found / expected < 5:
        cause = f"the words span {found:.0f} s where the reference spans {expected:.0f} s"
        raise InputError(cause, "Give times in seconds from the start of each recording.", path=path)


def _shared_audio(reference: Dataset, words: Transcript) -> dict[StreamKey, str]:
    """The reference's audio for the recognised streams: the speaker's own, or the recording's only one."""
    sources = defaultdict(set)
    for (recording, _), source in reference.audio.items():
        sources[recording].add(source)
    audio = {key: min(sources[key[0]]) for key in words.streams if len(sources[key[0]]) == 1}
    audio |= {key: reference.audio[key] for key in words.streams if key in reference.audio}
    return audio if len(audio) == len(words.streams) else {}
