"""Columns as the classifiers take them: chosen by name, checked, and cut into quantile bins."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError

MISSING = 63  # the bin of NaN; defined values take the bins below it
_SAMPLE = 50_000


def column_indices(table: Table, names: Sequence[str]) -> Array:
    if absent := [name for name in names if name not in table.names]:
        remedy = "Compute features from the same kind of input as in training, or train again."
        raise InputError(f"the model needs features that the table lacks: {', '.join(absent)}", remedy)
    return np.array([table.names.index(name) for name in names], dtype=np.int64)


def class_sizes(labels: Array, classes: Sequence[str], rows: int) -> Array:
    """The number of training rows in each class. It checks the labels, which compiled code uses as indices."""
    if labels.shape != (rows,) or (labels >= len(classes)).any():
        raise ValueError(f"expected {rows} labels, each below {len(classes)}")
    if not (labels >= 0).any():
        raise InputError("no training row has a label", "Train on data that is labelled for this task.")
    return np.bincount(labels[labels >= 0], minlength=len(classes))


def quantile_edges(values: Array) -> Array:
    """[columns, MISSING] thresholds, padded with infinity. Bin b holds what is above edge b - 1 and at most edge b."""
    edges = np.full((values.shape[1], MISSING), np.inf, dtype=np.float32)
    sample = values[:: 1 + len(values) // _SAMPLE]
    for edge, column in zip(edges, sample.T, strict=True):
        distinct, counts = np.unique(column[np.isfinite(column)], return_counts=True)
        cuts = np.arange(len(distinct) - 1)
        if len(cuts) >= MISSING:
            # A much repeated value, such as no pause, is not to use up the bins.
            mass = np.cumsum(np.minimum(counts, counts.sum() / MISSING))[:-1]
            cuts = np.unique(np.searchsorted(mass, mass[-1] * np.arange(1, MISSING) / MISSING))
        edge[: len(cuts)] = distinct[cuts] / 2 + distinct[cuts + 1] / 2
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
