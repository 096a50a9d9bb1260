"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), one sort for each order."""

from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.models.backoff import Level

_FALLBACK_DISCOUNTS = np.array([0.0, 0.5, 1.0, 1.5])


class _Counts(NamedTuple):
    keys: Array
    suffix: Array  # index one level down of the N-gram without its first word
    counts: Array


def estimate(text: Array, opens: Array, size: int, order: int, start_word: int) -> list[Level]:
    """`text` holds word codes below `size`. No N-gram reaches back past a place that `opens` marks; place 0 is one."""
    counted = _count(text, opens, size, order)
    counted[0].counts[start_word] = 0
    lower = np.array([1 / (size - 1)])  # uniform over the words that can be predicted
    levels: list[Level] = []
    for keys, suffix, counts in counted:
        history = keys // size
        discount = _discounts(counts)[np.minimum(counts, 3)]
        total = np.bincount(history, counts, len(lower))
        freed = np.divide(np.bincount(history, discount, len(lower)), total, out=np.ones(len(lower)), where=total > 0)
        lower = (counts - discount) / np.maximum(total, 1)[history] + freed[history] * lower[suffix]
        if levels:
            levels[-1].log_backoff[:] = np.log(freed)
        levels.append(Level(keys, np.log(lower), np.zeros(len(keys))))
    levels[0].log_probability[start_word] = -np.inf
    return levels


def _count(text: Array, opens: Array, size: int, order: int) -> list[_Counts]:
    """Occurrences at the top order. Below it, distinct words to the left, plus occurrences with nothing there."""
    counted = [_Counts(np.arange(size), np.zeros(size, dtype=np.int64), np.bincount(text, minlength=size))]
    ending = text.astype(np.int64)  # the N-gram that ends at each place, or -1
    for _ in range(1, order):
        places = np.flatnonzero(~opens[1:] & (ending[:-1] >= 0)) + 1
        longer = ending[places - 1] * size + text[places]
        keys, codes, counts = np.unique(longer, return_inverse=True, return_counts=True)
        suffix = np.empty(len(keys), dtype=np.int64)
        suffix[codes] = ending[places]
        shorter = counted[-1].counts
        shorter -= np.bincount(suffix, counts - 1, len(shorter)).astype(np.int64)
        counted.append(_Counts(keys, suffix, counts))
        ending = np.full(len(text), -1)
        ending[places] = codes
    return counted


def _discounts(counts: Array) -> Array:
    """What to take from a count of 0, 1, 2, and 3 or more. Small samples can put the estimates out of range."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if not seen.all():
        return _FALLBACK_DISCOUNTS
    times = np.arange(1, 4)
    discounts = times - (times + 1) * seen[0] / (seen[0] + 2 * seen[1]) * seen[1:] / seen[:-1]
    return np.concatenate([[0.0], discounts]) if (discounts > 0).all() else _FALLBACK_DISCOUNTS
