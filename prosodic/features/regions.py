"""Statistics of a frame-level track over words and windows, shared by the pitch and energy features."""

from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.speech.frames import FRAME_RATE

WINDOW_SECONDS = 0.2
CONTEXT_SECONDS = 1.0


class Statistics(NamedTuple):
    """One value a region, over its defined frames; NaN if it has none."""

    min: Array
    max: Array
    mean: Array
    first: Array
    last: Array
    slope: Array  # least squares, per second
    peak_position: Array  # from 0 at the region's start to 1 at its end

    def named(self, region: str, offset: int = 0) -> dict[str, Array]:
        """As `<region>_<statistic>`, taken from the next word (offset 1) or the previous one (-1) if asked."""
        return {f"{region}_{name}": shift(column, offset) for name, column in self._asdict().items()}


class Regions(NamedTuple):
    """For each word, the frames from `first` up to `end`."""

    first: Array
    end: Array

    @classmethod
    def between(cls, start: Array, end: Array, frame_count: int) -> "Regions":
        """From times in seconds. Unknown or backward times give an empty region."""
        known = start <= end
        first, last = (np.where(known, np.rint(time * FRAME_RATE), 0).clip(0, frame_count) for time in (start, end))
        return cls(first.astype(np.int64), last.astype(np.int64))

    def measure(self, track: Array) -> Statistics:
        return Statistics(*_measure(np.ascontiguousarray(track, dtype=np.float32), self.first, self.end))

    def covered(self, frame_count: int) -> Array:
        """Which frames lie in some region."""
        opened, closed = (np.bincount(edge, minlength=frame_count + 1) for edge in self)
        return np.cumsum(opened - closed)[:-1] > 0

    def last_runs(self, track: Array) -> "Regions":
        """The last run of defined frames inside each region."""
        return Regions(*_last_runs(np.isnan(track), self.first, self.end))


def measure_around(start: Array, end: Array, track: Array) -> dict[str, Array]:
    """Statistics of each region around the boundary after a word. Only names with `next` look past the word."""

    def measure(first: Array, last: Array) -> Statistics:
        return Regions.between(first, last, len(track)).measure(track)

    word = measure(start, end)
    return {
        **word.named("word"),
        **word.named("previous", -1),
        **word.named("next", 1),
        **measure(end - WINDOW_SECONDS, end).named("window"),
        **measure(end - CONTEXT_SECONDS, end).named("context"),
        **measure(start, start + WINDOW_SECONDS).named("next_window", 1),
        **measure(start, start + CONTEXT_SECONDS).named("next_context", 1),
    }


def word_frames(start: Array, end: Array, track: Array) -> Array:
    """The defined values of `track` inside words."""
    values: Array = track[Regions.between(start, end, len(track)).covered(len(track)) & ~np.isnan(track)]
    return values


def speaker_moments(start: Array, end: Array, track: Array) -> tuple[float, float]:
    """The mean and standard deviation of `track` inside words; NaN where undefined or zero spread."""
    values = word_frames(start, end, track)
    if not len(values):
        return np.nan, np.nan
    return float(values.mean(dtype=np.float64)), float(values.std(dtype=np.float64)) or np.nan


def shift(values: Array, offset: int) -> Array:
    if not offset:
        return values
    return np.pad(values, 1, constant_values=np.nan)[1 + offset : 1 + offset + len(values)]


@compiled
def _measure(track: Array, firsts: Array, ends: Array) -> Array:
    result = np.full((7, len(firsts)), np.nan, dtype=np.float32)
    for region, (first, end) in enumerate(zip(firsts, ends)):  # noqa: B905
        low, high, opening, closing, peak = np.inf, -np.inf, 0.0, 0.0, 0
        count = total = time_total = time_squares = products = 0.0
        for time in range(end - first):
            value = float(track[first + time])
            if np.isnan(value):
                continue
            if count == 0:
                opening = value
            if value > high:
                high, peak = value, time
            low, closing = min(low, value), value
            count, total, products = count + 1, total + value, products + time * value
            time_total, time_squares = time_total + time, time_squares + time * time
        if count:
            variance = time_squares - time_total**2 / count
            slope = FRAME_RATE * (products - time_total * total / count) / variance if count > 1 else np.nan
            position = (peak + 0.5) / (end - first)
            for row, value in enumerate((low, high, total / count, opening, closing, slope, position)):
                result[row, region] = value
    return result


@compiled
def _last_runs(undefined: Array, firsts: Array, ends: Array) -> tuple[Array, Array]:
    run_firsts, run_ends = ends.copy(), ends.copy()
    for region, first in enumerate(firsts):
        while run_ends[region] > first and undefined[run_ends[region] - 1]:
            run_ends[region] -= 1
        run_firsts[region] = run_ends[region]
        while run_firsts[region] > first and not undefined[run_firsts[region] - 1]:
            run_firsts[region] -= 1
    return run_firsts, run_ends
