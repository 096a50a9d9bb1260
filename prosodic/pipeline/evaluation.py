"""Scoring any segmented transcript against a punctuated reference."""

from dataclasses import replace

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.labels import YES
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.pipeline.inputs import read_words
from prosodic.scoring.metrics import classification_metrics, detection_metrics, dser, percent
from prosodic.scoring.transfer import transfer_labels


def _labelled(path: StrPath) -> Transcript:
    words = read_words(path)
    return spoken_words(words if "sentence" in words.labels else label_written(words))


def score(reference_path: StrPath, hypothesis_path: StrPath) -> dict[str, float]:
    """Reference boundaries are carried over to the hypothesis's words, which may hold recognition errors."""
    reference, hypothesis = _labelled(reference_path), _labelled(hypothesis_path)
    if not (reference.label("sentence") == YES).any():
        raise InputError("the reference has no sentence ends", "Punctuate it.", path=reference_path)
    if len(reference.recordings) == len(hypothesis.recordings) == 1:
        hypothesis = replace(hypothesis, recording=np.full(len(hypothesis), reference.recording[0], dtype=object))
    if unmatched := reference.recordings.keys() ^ hypothesis.recordings.keys():
        cause = f"the recording {min(unmatched)!r} is in only one of the two files"
        raise InputError(cause, "Give both the same recordings.", path=hypothesis_path)
    transfer = transfer_labels(reference, replace(hypothesis, labels={}))
    order = hypothesis.stream_order
    truth, guess = (words.label_codes("sentence", ("0", YES))[order] for words in (transfer.transcript, hypothesis))
    known, stream_ends = truth >= 0, (hypothesis.neighbour(1) < 0)[order]
    figures = classification_metrics(truth[known], guess[known]) | detection_metrics(truth[known], guess[known])
    del figures["substitutions"]
    word_error = percent(transfer.word_errors, transfer.reference_words)
    return figures | {"dser": dser(truth, guess, stream_ends | ~known), "wer": word_error}
