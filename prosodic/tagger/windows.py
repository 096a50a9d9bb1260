"""Streams as the overlapping windows that a network reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Rows
from prosodic.core.transcript import Transcript

_BATCH_WINDOWS = 8


class Window(NamedTuple):
    rows: Rows  # -1 is padding
    answered: slice  # the rest is only context


def sequences(transcript: Transcript, sentences: list[Rows] | None) -> list[Rows]:
    """Each stream is a sequence. Given `sentences` in conversation order, each recording is one instead."""
    if sentences is None:
        return list(transcript.streams.values())
    order = np.concatenate(sentences)
    return np.split(order, np.flatnonzero(np.diff(transcript.recording_codes[order])) + 1)


def windows(rows: Rows, width: int, margin: int) -> Iterator[Window]:
    step = width - 2 * margin
    if len(rows) <= step:  # padded only as far as its own length asks, so no result depends on other streams
        step = -(-len(rows) // 16) * 16
    padded = np.full(len(rows) + step + 2 * margin, -1)
    padded[margin : margin + len(rows)] = rows
    for first in range(0, len(rows), step):
        yield Window(padded[first : first + step + 2 * margin], slice(margin, margin + min(step, len(rows) - first)))


def batches(cut: Iterable[Window]) -> Iterator[list[Window]]:
    """Windows of one length, a few at a time."""
    waiting: dict[int, list[Window]] = defaultdict(list)
    for window in cut:
        waiting[len(window.rows)].append(window)
        if len(waiting[len(window.rows)]) == _BATCH_WINDOWS:
            yield waiting.pop(len(window.rows))
    yield from waiting.values()
