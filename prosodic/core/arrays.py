"""Names for what an array holds, and the few operations on codes that every layer uses."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # where no narrower name fits
Mask = NDArray[np.bool_]  # yes or no for each row
Integers = NDArray[np.int64]  # counts, codes and ids
Rows = NDArray[np.int64]  # row numbers
Seconds = NDArray[np.float64]  # NaN where unknown
Floats = NDArray[np.floating[Any]]
Probabilities = Floats
Strings = NDArray[np.object_]

Key = TypeVar("Key", bound=Hashable)


def factorise(values: Iterable[Key]) -> tuple[Integers, list[Key]]:
    """A code for each value, and the distinct values in order of first appearance."""
    codes: dict[Key, int] = defaultdict(count().__next__)
    return np.fromiter(map(codes.__getitem__, values), dtype=np.int64), list(codes)


def map_distinct(function: Callable[[Any], Any], values: Iterable[Hashable], dtype: type = object) -> Array:
    """`function` of each value, called once for each distinct one."""
    codes, distinct = factorise(values)
    return np.fromiter(map(function, distinct), dtype=dtype, count=len(distinct))[codes]


def split_at(values: Array, ends: Iterable[int]) -> list[Array]:
    """The runs of `values` that stop before each of `ends`. np.split takes ten times as long for many short ones."""
    stops = list(ends)
    return [values[start:stop] for start, stop in zip([0, *stops], stops, strict=False)]


def group_rows(codes: Integers) -> list[Rows]:
    """The rows that hold each code from 0 up, in row order."""
    return split_at(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)).tolist())


def best_apart(scores: Array, allowed: Mask, position: Array, distance: float) -> Rows:
    """Of the `allowed` places, the best, then the best that lies at least `distance` from it, and so on; in order."""
    free, chosen, candidates = allowed.copy(), [], np.flatnonzero(allowed)
    for index in candidates[np.argsort(-scores[candidates], kind="stable")].tolist():
        if free[index]:
            chosen.append(index)
            first = position.searchsorted(position[index] - distance, side="right")
            free[first : position.searchsorted(position[index] + distance)] = False
    return np.sort(np.array(chosen, dtype=np.int64))
