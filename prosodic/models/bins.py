"""The bins that the trees and BoosTexter cut a continuous feature into."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled

MISSING = 63  # the bin of NaN; defined values take the bins below it
_SAMPLE = 50_000
_CLEAR_GAIN = 0.05  # of the impurity that a feature's quantile bins leave


def bin_edges(values: Array, labels: Array) -> Array:
    """[columns, MISSING] thresholds, padded with infinity. Bin b holds what is above edge b - 1 and at most edge b.

    They are quantiles, except where the classes part sharply inside a bin. Negative labels are unknown.
    """
    step = 1 + len(values) // _SAMPLE
    values, labels = values[::step], labels[::step]
    edges = np.full((values.shape[1], MISSING), np.inf, dtype=np.float32)
    for edge, column in zip(edges, values.T, strict=True):
        quantiles = _quantiles(column)
        edge[: len(quantiles)] = quantiles
    values, labels = values[labels >= 0], labels[labels >= 0]
    for edge, column, bins in zip(edges, values.T, to_bins(values, edges).T, strict=True):
        _sharpen(edge, column, bins, labels)
    return edges


@compiled
def to_bins(values: Array, edges: Array) -> Array:
    bins = np.empty(values.shape, np.uint8)
    for row in range(values.shape[0]):
        for column in range(values.shape[1]):
            value, below = values[row, column], 0
            for place in range(MISSING):  # vectorises, which beats bisection
                below += edges[column, place] < value
            bins[row, column] = MISSING if np.isnan(value) else below
    return bins


def _quantiles(column: Array) -> Array:
    distinct, counts = np.unique(column[np.isfinite(column)], return_counts=True)
    cuts = np.arange(len(distinct) - 1)
    if len(cuts) >= MISSING:
        # A much repeated value, such as no pause, is not to use up the bins.
        mass = np.cumsum(np.minimum(counts, counts.sum() / MISSING))[:-1]
        cuts = np.unique(np.searchsorted(mass, mass[-1] * np.arange(1, MISSING) / MISSING))
    return _halfway(distinct, cuts)


def _sharpen(edges: Array, column: Array, bins: Array, labels: Array) -> None:
    """Splits each bin that gains clearly by it. The edges that tell least make room."""
    counts = _class_counts(bins, labels, MISSING + 1)
    impurity = _impurity(counts)
    least_gain = _CLEAR_GAIN * impurity.sum()
    sharp = []
    for mixed in np.flatnonzero(impurity[:MISSING] > least_gain):
        rows = np.flatnonzero((bins == mixed) & np.isfinite(column))
        threshold, gain = _best_split(column[rows], labels[rows])
        if gain > least_gain:
            sharp.append(threshold)
    if sharp:
        below, above = counts[: MISSING - 1], counts[1:MISSING]
        worth = _split_gain(below, above)
        kept = edges[np.argsort(-worth, kind="stable")[: -len(sharp)]]
        edges[:-1] = np.sort([*kept, *sharp])


def _best_split(column: Array, labels: Array) -> tuple[float, float]:
    """The threshold that removes most impurity, and how much."""
    distinct, places = np.unique(column, return_inverse=True)
    if len(distinct) < 2:
        return np.inf, 0
    up_to = _class_counts(places, labels, len(distinct)).cumsum(axis=0)
    gains = _split_gain(up_to[:-1], up_to[-1] - up_to[:-1])
    return float(_halfway(distinct, gains.argmax())), gains.max()


def _halfway(distinct: Array, cuts: Array | np.intp) -> Array:
    return distinct[cuts] / 2 + distinct[cuts + 1] / 2


def _class_counts(groups: Array, labels: Array, size: int) -> Array:
    classes = labels.max(initial=0) + 1
    return np.bincount(groups.astype(np.int64) * classes + labels, minlength=size * classes).reshape(size, classes)


def _split_gain(below: Array, above: Array) -> Array:
    gain: Array = _impurity(below + above) - _impurity(below) - _impurity(above)
    return gain


def _impurity(counts: Array) -> Array:
    """Gini's, times the size of each group."""
    sizes = counts.sum(axis=1)
    impurity: Array = sizes - (counts**2).sum(axis=1) / np.maximum(sizes, 1)
    return impurity
