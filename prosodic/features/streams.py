"""Statistics along each speaker's stream that skip undefined values."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.transcript import Transcript


def ratio(top: Array, bottom: Array) -> Array:
    """Undefined where `bottom` is zero."""
    return top / np.where(bottom == 0, np.nan, bottom)


def group_mean(codes: Array, values: Array, groups: int) -> Array:
    defined = np.isfinite(values)
    return ratio(np.bincount(codes[defined], values[defined], groups), np.bincount(codes[defined], minlength=groups))


def stream_mean(transcript: Transcript, values: Array) -> Array:
    """For each word, the mean over its whole stream."""
    return group_mean(transcript.stream_codes, values, len(transcript.streams))[transcript.stream_codes]


def window_mean(transcript: Transcript, values: Array, offsets: range) -> Array:
    total, count = np.zeros(len(values)), np.zeros(len(values))
    for offset in offsets:
        shifted = transcript.shifted(values, offset)
        defined = np.isfinite(shifted)
        total += np.where(defined, shifted, 0)
        count += defined
    return ratio(total, count)


def since_last(transcript: Transcript, marks: Array) -> Array:
    """For each word, the row of the latest marked word up to it in its stream, or of the stream's first word."""
    order = transcript.stream_order
    opens = (marks | (transcript.neighbour(-1) < 0))[order]
    rows = np.empty_like(order)
    rows[order] = order[np.maximum.accumulate(np.where(opens, np.arange(len(order)), 0))]
    return rows


def position(transcript: Transcript) -> Array:
    """Each word's place in `stream_order`; differences within a stream count words."""
    places = np.empty(len(transcript), dtype=np.int64)
    places[transcript.stream_order] = np.arange(len(transcript))
    return places
