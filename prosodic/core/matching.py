"""Pairing the words of two versions of the same speech, and carrying labels past words that have no partner."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Array, factorise
from prosodic.core.labels import BOUNDARY_LABELS, CLASSES, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.languages.marks import SENTENCE_MARKS

_STRONG = (YES, "sentence", UNLABELLED, *SENTENCE_MARKS)


def match_words(first: Sequence[str] | Array, second: Sequence[str] | Array) -> tuple[Array, Array]:
    """A least-edit alignment. For each word of `first`: its partner in `second` or -1, and the latest word there."""
    from rapidfuzz.distance import Levenshtein

    codes = factorise([*first, *second])[0].tolist()
    partner, latest = np.full(len(first), -1), np.empty(len(first), dtype=np.int64)
    edits = Levenshtein.opcodes(codes[: len(first)], codes[len(first) :])
    for kind, begin, end, other_begin, other_end in edits.as_list():
        if kind == "delete":
            latest[begin:end] = other_begin - 1
        elif kind != "insert":
            partner[begin:end] = latest[begin:end] = np.arange(other_begin, other_end)
    return partner, latest


def carry_boundaries(name: str, values: Array, targets: Array, length: int) -> Array:
    """Put each boundary label on its target row. Where several meet, a sentence end wins, then the earliest event."""
    carried = np.full(length, CLASSES[name][0], dtype=object)
    events = np.flatnonzero((values != CLASSES[name][0]) & (targets >= 0))[::-1]
    for rows in (events, events[np.isin(values[events], _STRONG)]):
        carried[targets[rows]] = values[rows]
    return carried


def keep_words(transcript: Transcript, kept: Array) -> Transcript:
    """Drop the other words; a boundary after one of them moves to the word before it."""
    if kept.all():
        return transcript
    new_row, targets = np.where(kept, np.cumsum(kept) - 1, -1), np.empty(len(transcript), dtype=np.int64)
    for rows in transcript.streams.values():
        targets[rows] = np.maximum.accumulate(new_row[rows])
    names = transcript.labels.keys() & set(BOUNDARY_LABELS)
    moved = {name: carry_boundaries(name, transcript.labels[name], targets, int(kept.sum())) for name in names}
    return transcript.take(kept).with_labels(moved)


def spoken_words(transcript: Transcript) -> Transcript:
    """Without noises and bare punctuation."""
    return keep_words(transcript, transcript.tokens != "")
