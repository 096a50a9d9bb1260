"""Columns as the classifiers take them: chosen by name, and checked."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError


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
