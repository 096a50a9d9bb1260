"""The rounds of real AdaBoost.MH (Schapire and Singer 2000) with decision stumps.

There is a weight for each row and output. Choosing a stump takes the sum of those weights, by sign, in each *slot*:
one bin of a continuous feature, or one N-gram. A stump multiplies the weights by a constant for each branch, sign and
output. One branch's constants go into a scale common to all rows, so only the rows of the others are visited, and the
sums are corrected for just those. Every so often the sums are made afresh, and all N-grams are ranked; until the next
time only the best `SHORTLIST` of them compete.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.models.bins import MISSING

SHORTLIST = 2000
NO_CUT = -1
LOW, HIGH, UNDEFINED = range(3)  # the branches; for an N-gram, LOW is absent and HIGH present
_BINS = MISSING + 1
_FIRST_RUN, _LONGEST_RUN = 8, 100  # rounds between fresh sums
_SMOOTHING = 0.5  # in rows of average weight, added to each side of a vote
_LARGEST_SCALE = 1e3  # beyond it, rounding errors in the corrected sums would show


class Stump(NamedTuple):
    feature: int  # a column of the bins, or of the N-grams if `cut` is NO_CUT
    cut: int  # the last bin of the LOW branch
    votes: Array  # [branch, output]


class _Rows(NamedTuple):
    positive: Array  # the output that each row belongs to, or -1
    bins: Array
    bounds: Array  # of each row in `grams`
    grams: Array


def boost(bins: Array, grams: csc_array, positive: Array, outputs: int, shrinkage: float = 1.0) -> Iterator[Stump]:
    """One stump a round, without end. `shrinkage` scales each vote; 1 is the published algorithm."""
    weights, bins_by_column = np.full((len(bins), outputs), 1 / (len(bins) * outputs)), bins.T.copy()
    smoothing, by_row = _SMOOTHING / weights.size, grams.tocsr()
    all_grams = _Rows(positive, bins[:, :0].copy(), by_row.indptr.astype(np.int64), by_row.indices.astype(np.uint32))
    rounds = 0
    while True:
        listed = np.arange(grams.shape[1])
        if len(listed) > SHORTLIST:
            costs = _gram_costs(_fresh_sums(all_grams, weights, len(listed)), len(listed), np.ones((2, outputs)))
            listed = np.sort(np.argpartition(costs, SHORTLIST)[:SHORTLIST])
        by_gram = grams[:, listed]
        by_row = by_gram.tocsr()
        rows = _Rows(positive, bins, by_row.indptr.astype(np.int64), by_row.indices.astype(np.uint32))
        length = min(max(_FIRST_RUN, 2 * rounds), _LONGEST_RUN)
        members = by_gram.indptr.astype(np.int64), by_gram.indices.astype(np.uint32)
        run = _run(rows, bins_by_column, *members, weights, smoothing, shrinkage, length)
        rounds += len(run)
        yield from (Stump(int(listed[f]) if cut == NO_CUT else f, cut, votes) for f, cut, votes in run)


@compiled
def _spread(rows: _Rows, chosen: Array, weights: Array, gain: Array, keep: float, sums: Array) -> None:
    """Add `gain[sign, output]` times each chosen row's weights to its slots, and `keep` times that to the weights.

    `sums` is [slot, sign, output], where sign 1 is the row's own output. Slots run N-grams, bins, total.
    Indices are unsigned because numba otherwise tests each for being negative.
    """
    outputs, columns, flat = np.uint64(weights.shape[1]), rows.bins.shape[1], sums.reshape(-1)
    width, first_bin, total = np.uint64(2) * outputs, len(sums) - 1 - columns * _BINS, np.uint64(len(sums) - 1)
    change = np.empty(outputs)
    for row in chosen:
        positive, grams = rows.positive[row], rows.grams[rows.bounds[row] : rows.bounds[row + 1]]
        own = np.uint64(max(positive, 0))
        offset = np.uint64(positive >= 0) * outputs + own
        amount = weights[row, own] * gain[np.uint64(positive >= 0), own]
        weights[row, own] += keep * amount
        flat[total * width + offset] += amount
        for place in range(len(grams)):
            flat[grams[place] * width + offset] += amount
        for column in range(columns):
            flat[np.uint64(first_bin + column * _BINS + rows.bins[row, column]) * width + offset] += amount
        if outputs > 1:
            for output in range(outputs):
                change[output] = 0.0 if output == own else weights[row, output] * gain[0, output]
                weights[row, output] += keep * change[output]
                flat[total * width + output] += change[output]
            for place in range(len(grams)):
                _add(flat, grams[place] * width, change)
            for column in range(columns):
                _add(flat, np.uint64(first_bin + column * _BINS + rows.bins[row, column]) * width, change)


@compiled(inline="always")
def _add(flat: Array, start: np.uint64, change: Array) -> None:
    for output in range(len(change)):
        flat[start + np.uint64(output)] += change[output]


@compiled
def _fresh_sums(rows: _Rows, weights: Array, grams: int) -> Array:
    sums = np.zeros((grams + rows.bins.shape[1] * _BINS + 1, 2, weights.shape[1]))
    _spread(rows, np.arange(len(weights), dtype=np.uint32), weights, np.ones(sums.shape[1:]), 0.0, sums)
    return sums


@compiled(inline="always")
def _cost(negative: float, positive: float) -> float:
    """Half of what one branch and output add to Z, the total weight after the round."""
    return np.sqrt(max(negative * positive, 0.0))


@compiled
def _gram_costs(sums: Array, grams: int, scale: Array) -> Array:
    costs, total, factor = np.zeros(grams), sums[-1], np.sqrt(scale[0] * scale[1])
    for gram in range(grams):
        for output in range(len(factor)):
            negative, positive = sums[gram, 0, output], sums[gram, 1, output]
            absent = _cost(total[0, output] - negative, total[1, output] - positive)
            costs[gram] += factor[output] * (_cost(negative, positive) + absent)
    return costs


@compiled
def _cut_costs(histograms: Array, total: Array, scale: Array) -> Array:
    costs = np.zeros((len(histograms), MISSING))
    for column in range(len(histograms)):
        for output in range(total.shape[1]):
            negative, positive = histograms[column, :, 0, output], histograms[column, :, 1, output]
            factor, undefined = np.sqrt(scale[0, output] * scale[1, output]), _cost(negative[-1], positive[-1])
            defined_negative, defined_positive = total[0, output] - negative[-1], total[1, output] - positive[-1]
            low_negative = low_positive = 0.0
            for cut in range(MISSING):
                low_negative += negative[cut]
                low_positive += positive[cut]
                high = _cost(defined_negative - low_negative, defined_positive - low_positive)
                costs[column, cut] += factor * (_cost(low_negative, low_positive) + high + undefined)
    return costs


@compiled
def _best_stump(sums: Array, grams: int, scale: Array) -> tuple[int, int, Array]:
    """The feature and cut with the least Z, and the sums in its branches."""
    total, histograms = sums[-1], sums[grams:-1].reshape((-1, _BINS, 2, sums.shape[2]))
    costs = np.concatenate((_gram_costs(sums, grams, scale), _cut_costs(histograms, total, scale).ravel()))
    best = int(costs.argmin())
    branches = np.zeros((3, 2, sums.shape[2]))
    if best < grams:
        feature, cut = best, NO_CUT
        branches[HIGH] = sums[best]
    else:
        feature, cut = divmod(best - grams, MISSING)
        branches[HIGH] = histograms[feature, cut + 1 : MISSING].sum(axis=0)
        branches[UNDEFINED] = histograms[feature, MISSING]
    branches[LOW] = total - branches[HIGH] - branches[UNDEFINED]
    return feature, cut, np.maximum(branches, 0.0)


@compiled
def _rows_in(bins: Array, first: int, last: int, room: Array) -> Array:
    count = np.uint64(0)
    for row in range(len(bins)):
        room[count] = row
        count += np.uint64((bins[row] >= first) & (bins[row] <= last))
    return room[:count]


@compiled
def _run(
    rows: _Rows,
    by_column: Array,
    gram_bounds: Array,
    gram_rows: Array,
    weights: Array,
    smoothing: float,
    shrinkage: float,
    length: int,
) -> list[tuple[int, int, Array]]:
    """Up to `length` rounds. The weights sum to one before and after."""
    grams, room = len(gram_bounds) - 1, np.empty(len(weights) + 1, np.uint32)
    stumps: list[tuple[int, int, Array]] = []
    sums, scale = _fresh_sums(rows, weights, grams), np.ones((2, weights.shape[1]))
    while len(stumps) < length and scale.max() < _LARGEST_SCALE:
        feature, cut, branches = _best_stump(sums, grams, scale)
        votes = (
            shrinkage / 2 * np.log((branches[:, 1] * scale[1] + smoothing) / (branches[:, 0] * scale[0] + smoothing))
        )
        factors = np.stack((np.exp(votes), np.exp(-votes)), axis=1)
        common = LOW
        if cut == NO_CUT:
            present = gram_rows[gram_bounds[feature] : gram_bounds[feature + 1]]
            _spread(rows, present, weights, factors[HIGH] / factors[LOW] - 1, 1.0, sums)
        else:
            bins = by_column[feature]
            low, undefined = np.count_nonzero(bins <= cut), np.count_nonzero(bins == MISSING)
            sizes = np.array([low, len(bins) - low - undefined, undefined])
            common = int(sizes.argmax())
            for branch, (first, last) in enumerate([(0, cut), (cut + 1, MISSING - 1), (MISSING, MISSING)]):
                if branch != common and sizes[branch]:
                    gain = factors[branch] / factors[common] - 1
                    _spread(rows, _rows_in(bins, first, last, room), weights, gain, 1.0, sums)
        scale *= factors[common]
        scale /= (scale * sums[-1]).sum()
        stumps.append((feature, cut, votes))
    for row in range(len(weights)):
        for output in range(weights.shape[1]):
            weights[row, output] *= scale[int(rows.positive[row] == output), output]
    return stumps
