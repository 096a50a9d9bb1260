"""Reading, repairing and writing times, and the checks that catch wrong units and wrong origins."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from prosodic.core.arrays import Array, Mask, Rows, Seconds
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span

MAX_SECONDS = 30 * 24 * 3600
UNKNOWN = "*"
CLOCK = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?"
_LONGEST_TYPICAL_WORD = 5.0
_SHORTEST_WORD_IN_MILLISECONDS = 40
_FEWEST_TO_JUDGE = 20
_SLIGHTLY = 1.0  # seconds before the start


def clock_seconds(text: str) -> float:
    """Of a match of `CLOCK`."""
    parts = text.replace(",", ".").split(":")
    return round(3600 * int(parts[0]) * (len(parts) > 2) + 60 * int(parts[-2]) + float(parts[-1]), 6)


def short_clock(seconds: float) -> str:
    hours, rest = divmod(int(seconds), 3600)
    return (f"{hours}:{rest // 60:02}" if hours else f"{rest // 60}") + f":{rest % 60:02}"


def cue_timing(start: float, end: float, separator: str) -> str:
    def stamp(seconds: float) -> str:
        whole, milliseconds = divmod(round(1000 * seconds), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{separator}{milliseconds:03}"

    return f"{stamp(start)} --> {stamp(max(end, start + 0.001))}"


def in_seconds(spans: list[Span]) -> list[Span]:
    """Times by which a typical word would last most of a minute are milliseconds."""
    sample = [span for span in spans[: _FEWEST_TO_JUDGE * 50] if span.end > span.start]
    lengths = [(span.end - span.start) / max(len(span.text.split()), 1) for span in sample]
    if not sample or np.median(lengths) < _SHORTEST_WORD_IN_MILLISECONDS:
        return spans
    return [Span(text, round(start / 1000, 6), round(end / 1000, 6), speaker) for text, start, end, speaker in spans]


def parse_seconds(value: Any, path: StrPath, line: int | None = None, any_number: bool = False) -> float:
    """A time or duration; NaN for `*` or None. With `any_number`, an impossible one is left for `repaired`."""
    if value is None or value == UNKNOWN:
        return math.nan
    try:
        seconds = float(value)
        if any_number:
            return seconds
    except (TypeError, ValueError, OverflowError):
        if any_number and str(value).lower().strip("<>") in ("na", "null", "none", "-"):
            return math.nan
        seconds = math.nan
    if not 0 <= seconds <= MAX_SECONDS:
        remedy = "Write seconds from the start of the recording, with a decimal point, up to 30 days."
        raise InputError(f"{str(value)[:40]!r} is not a valid time", remedy, path=path, line=line)
    return seconds


def parse_column(
    values: Sequence[Any] | Array, path: StrPath, lines: Rows | None = None, any_number: bool = False
) -> Seconds:
    """`parse_seconds` for many values at once."""
    with suppress(TypeError, ValueError, OverflowError):
        seconds = np.fromiter(map(float, values), dtype=np.float64)
        if any_number or ((seconds >= 0) & (seconds <= MAX_SECONDS)).all():
            return seconds
    return np.array(
        [parse_seconds(v, path, None if lines is None else lines[row], any_number) for row, v in enumerate(values)]
    )


def possible(transcript: Transcript) -> Transcript:
    """A time just before the start is clipped. Any other that cannot be is unknown."""
    start, end = (
        np.where((times >= -_SLIGHTLY) & (times <= MAX_SECONDS), np.maximum(times, 0), np.nan)
        for times in (transcript.start, transcript.end)
    )
    backwards = end < start
    start[backwards] = end[backwards] = np.nan
    return transcript.with_times(start, end)


def repaired(transcript: Transcript) -> Transcript:
    """Possible times that never go back within a stream. The words stay in their order."""
    transcript = possible(transcript)
    start, end = transcript.start, transcript.end
    for rows in transcript.streams.values():
        known = rows[~np.isnan(start[rows])]
        if (np.diff(start[known]) < 0).any():
            stray = known[~_longest_rise(start[known])]
            start[stray] = end[stray] = np.nan
        if len(known) < len(rows):  # a cue may stay up after the next has begun, but its words are over
            following, reached = np.fmin.accumulate(start[rows[::-1]])[::-1], np.fmax.accumulate(start[rows])
            ends = np.where(end[rows] < reached, np.nan, end[rows])
            end[rows] = np.where(np.isnan(start[rows]) & (ends > following), following, ends)
    return transcript


def _longest_rise(times: Seconds) -> Mask:
    """As many as can be kept without going back."""
    lowest: list[float] = []
    lengths = []
    for time in times.tolist():
        lengths.append(length := bisect_right(lowest, time))
        lowest[length : length + 1] = [time]
    kept, wanted = np.zeros(len(times), dtype=bool), len(lowest) - 1
    for row in reversed(range(len(times))):
        if lengths[row] == wanted:
            kept[row], wanted = True, wanted - 1
    return kept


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
