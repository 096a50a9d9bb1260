"""Piecewise-linear stylisation: the best straight pieces through each voiced run, by dynamic programming."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled

MIN_PIECE, MAX_PIECE = 5, 100  # frames; a shorter voiced run is one piece


def stylise(contour: Array, tolerance: float) -> tuple[Array, Array]:
    """The fitted contour and its slope per frame. A piece costs `MIN_PIECE * tolerance ** 2` of squared error."""
    runs = np.flatnonzero(np.diff(~np.isnan(contour), prepend=False, append=False)).reshape(-1, 2)
    return _fit_runs(contour.astype(np.float64), runs, MIN_PIECE * float(tolerance) ** 2)


@compiled
def _fit_runs(contour: Array, runs: Array, penalty: float) -> tuple[Array, Array]:
    fitted, slopes = np.full(len(contour), np.nan), np.full(len(contour), np.nan)
    # For the best fit that ends before each frame: its cost, and its last piece's length, mean and slope.
    costs, lengths = np.zeros(len(contour) + 1), np.zeros(len(contour) + 1, dtype=np.int64)
    means, gradients = np.zeros(len(contour) + 1), np.zeros(len(contour) + 1)
    for first, last in runs:
        costs[first] = 0.0
        shortest = min(MIN_PIECE, last - first)
        for end in range(first + 1, last + 1):
            costs[end] = np.inf
            total = squares = moment = 0.0
            for length in range(1, min(MAX_PIECE, end - first) + 1):
                value = contour[end - length]
                total, squares, moment = total + value, squares + value * value, moment + value * (length - 1)
                if length < shortest:
                    continue
                covariance = total * (length - 1) / 2 - moment
                slope = 12 * covariance / max(length**3 - length, 1)
                cost = costs[end - length] + penalty + squares - total * total / length - slope * covariance
                if cost < costs[end]:
                    costs[end], lengths[end], means[end], gradients[end] = cost, length, total / length, slope
        end = last
        while end > first:
            length = lengths[end]
            for frame in range(end - length, end):
                fitted[frame] = means[end] + gradients[end] * (frame - end + (length + 1) / 2)
                slopes[frame] = gradients[end] if length > 1 else np.nan
            end -= length
    return fitted, slopes
