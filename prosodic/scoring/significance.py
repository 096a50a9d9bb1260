"""Uncertainty by meeting: errors within a meeting go together, so words are not independent trials."""

import numpy as np

from prosodic.core.arrays import Array

_DRAWS = 10_000
_EXACT_UP_TO = 14  # meetings
_BLOCK = 250


def confidence_interval(costs: Array, sizes: Array, level: float = 0.95) -> tuple[float, float]:
    """A bootstrap over meetings of total cost over total size."""
    rng, rates = np.random.default_rng(0), []
    for _ in range(_DRAWS // _BLOCK):
        drawn = rng.integers(len(costs), size=(_BLOCK, len(costs)))
        rates.append(costs[drawn].sum(axis=1) / np.maximum(sizes[drawn].sum(axis=1), 1e-12))
    low, high = np.quantile(rates, [(1 - level) / 2, (1 + level) / 2])
    return float(low), float(high)


def paired_p_value(costs: Array, other_costs: Array) -> float:
    """Two-sided randomisation test: how often swapping the systems in some meetings gives as large a gap."""
    gaps = np.asarray(costs - other_costs, dtype=np.float64)
    gaps = gaps[gaps != 0]
    observed = abs(gaps.sum()) * (1 - 1e-9)
    if len(gaps) <= _EXACT_UP_TO:
        signs = 1 - 2 * ((np.arange(1 << len(gaps))[:, None] >> np.arange(len(gaps))) & 1)
        return float(np.mean(np.abs(signs @ gaps) >= observed))
    rng = np.random.default_rng(0)
    totals = [rng.choice([-1.0, 1.0], size=(_BLOCK, len(gaps))) @ gaps for _ in range(_DRAWS // _BLOCK)]
    return float((1 + np.sum(np.abs(totals) >= observed)) / (1 + _DRAWS))
