"""Reading times, and the checks that catch wrong units and wrong origins."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import Array, Transcript

MAX_SECONDS = 30 * 24 * 3600
UNKNOWN = "*"
_LONGEST_TYPICAL_WORD = 5.0
_FEWEST_TO_JUDGE = 20


def parse_seconds(value: Any, path: StrPath, line: int | None = None) -> float:
    """A time or duration; NaN for `*` or None."""
    if value is None or value == UNKNOWN:
        return math.nan
    try:
        seconds = float(value)
    except (TypeError, ValueError, OverflowError):
        seconds = math.nan
    if not 0 <= seconds <= MAX_SECONDS:
        remedy = "Write seconds from the start of the recording, with a decimal point, up to 30 days."
        raise InputError(f"{str(value)[:40]!r} is not a valid time", remedy, path=path, line=line)
    return seconds


def parse_column(values: Sequence[Any] | Array, path: StrPath, lines: Array | None = None) -> Array:
    """`parse_seconds` for many values at once."""
    with suppress(TypeError, ValueError, OverflowError):
        seconds = np.fromiter(map(float, values), dtype=np.float64)
        if ((seconds >= 0) & (seconds <= MAX_SECONDS)).all():
            return seconds
    return np.array([parse_seconds(v, path, None if lines is None else lines[row]) for row, v in enumerate(values)])


def check_times(transcript: Transcript, path: StrPath, lines: Array | None = None) -> None:
    """Refuse times that parse but would give wrong numbers."""

    def refuse(row: int, cause: str, remedy: str) -> InputError:
        where = f"{transcript.word[row]!r} at {transcript.start[row]:g} s"
        return InputError(f"{cause} ({where})", remedy, path=path, line=None if lines is None else lines[row])

    duration = transcript.end - transcript.start
    if (duration < 0).any():
        raise refuse(int(np.argmax(duration < 0)), "a word ends before it starts", "Correct its times.")

    order = np.lexsort((transcript.start, transcript.stream_codes))
    start, end, streams = transcript.start[order], transcript.end[order], transcript.stream_codes[order]
    follows = streams[1:] == streams[:-1]
    step = np.diff(start)
    # Words that share a start carry their segment's times, which say nothing about a word's length.
    shared = follows & (step == 0)
    own = order[~(np.append(shared, False) | np.insert(shared, 0, False))] if len(order) else order
    lengths = duration[own][duration[own] > 0]
    if 2 * len(lengths) > len(transcript) and np.median(lengths) > _LONGEST_TYPICAL_WORD:
        cause = f"a typical word lasts {np.median(lengths):g} seconds"
        remedy = "Times must be in seconds, not milliseconds or frames, and a CTM gives durations, not ends."
        raise refuse(int(own[np.nanargmax(duration[own])]), cause, remedy)
    if len(transcript) < _FEWEST_TO_JUDGE:
        return

    words = transcript.word[order]
    repeated = shared & (words[1:] == words[:-1]) & (end[1:] == end[:-1]) & (end[1:] > start[1:])
    if repeated.sum() > len(transcript) / 3:
        raise refuse(int(order[1:][repeated].min()), "words are listed twice", "Remove the duplicate lines.")
    inside = follows & (step > 0) & (step < (end[:-1] - start[:-1]) / 2)
    if inside.sum() > len(transcript) / 2:
        remedy = "Times must count from the start of the recording, not of each utterance."
        raise refuse(int(order[1:][inside].min()), "most words of one speaker overlap each other", remedy)
