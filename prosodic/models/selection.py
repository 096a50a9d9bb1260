"""Two ways to choose features for the trees: by their usage, and by a search judged on held-out data."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.features.columns import group_of
from prosodic.models.trees import TreeEnsemble, TreeSettings

_FIRST_TREES = TreeSettings(max_trees=10, rows_per_tree=6_000, total_rows=60_000, max_depth=9, min_leaf=10)
_SEARCH_TREES = TreeSettings(max_trees=4, rows_per_tree=6_000, total_rows=24_000, max_depth=8, min_leaf=30)
_SAMPLE_ROWS = 100_000
_SEARCHED = 8  # features in the beam search, whose time goes with their square
_ALWAYS_KEPT_GROUP = "pause"
_FAMILY_DISCOUNT = 0.5  # variants of one measure repeat each other, so each further one counts for less


def select_by_usage(
    table: Table, labels: Array, classes: Sequence[str], keep: int = 40, seed: int = 0
) -> tuple[str, ...]:
    """About `keep` of the names `<group>.<family>.<variant>`, in table order: those a first set of trees uses most.

    Every used pause feature stays, and so does the best of each group. A column with no defined value never does.
    """
    sample, sample_labels = _subsample(table, labels, seed)
    usage = TreeEnsemble.train(sample, sample_labels, classes, _FIRST_TREES, seed).usage()
    merit: dict[str, float] = {}
    kept: set[str] = set()
    variants: Counter[tuple[str, ...]] = Counter()
    for name, share in usage.items():
        if np.isnan(sample[name]).all() and np.isnan(table[name]).all():
            continue
        family = (group_of(name), *name.split(".")[1:2])
        if (family[0] == _ALWAYS_KEPT_GROUP and share > 0) or not any(seen[0] == family[0] for seen in variants):
            kept.add(name)
        elif share > 0:
            merit[name] = share * _FAMILY_DISCOUNT ** variants[family]
        variants[family] += 1
    kept.update(sorted(merit, key=lambda name: -merit[name])[: max(0, keep - len(kept))])
    return tuple(name for name in table.names if name in kept)


def search_subset(
    train_table: Table,
    train_labels: Array,
    dev_table: Table,
    dev_labels: Array,
    classes: Sequence[str],
    beam: int = 3,
    seed: int = 0,
) -> tuple[str, ...]:
    """A search around tree growing (Shriberg and Stolcke, section 2.3), for the least cross-entropy on dev.

    Each feature is first left out alone. Those whose absence helped most are the candidates of a beam search for the
    best set to leave out. Its gain must pass two standard errors: the trees here are small, and chance would drop half.
    """
    train, labels = _subsample(train_table, train_labels, seed)
    dev, truth = _subsample(dev_table, dev_labels, seed)
    if len(truth) < 2 or len(train.names) < 2:
        return train.names
    weights = 1 / np.bincount(truth)[truth]

    @cache
    def losses(left_out: frozenset[str]) -> Array:
        kept = train.select([name for name in train.names if name not in left_out])
        trees = TreeEnsemble.train(kept, labels, classes, _SEARCH_TREES, seed)
        found: Array = -weights * np.log(trees.posteriors(dev)[np.arange(len(truth)), truth])
        return found

    def loss(left_out: frozenset[str]) -> float:
        return float(losses(left_out).sum())

    without = {name: loss(frozenset([name])) for name in train.names}
    doubtful = [name for name in sorted(without, key=without.__getitem__) if without[name] < loss(frozenset())]
    left_out = beam_search(doubtful[: min(_SEARCHED, len(without) - 1)], loss, beam)
    gains = losses(frozenset()) - losses(left_out)
    is_clear = gains.mean() > 2 * gains.std() / np.sqrt(len(gains))
    return tuple(name for name in train.names if not (is_clear and name in left_out))


def beam_search(items: Sequence[str], loss: Callable[[frozenset[str]], float], width: int) -> frozenset[str]:
    """The best subset found by adding one item at a time to the `width` best of each size, while that helps."""
    best: frozenset[str] = frozenset()
    beam = [best]
    while True:
        larger = dict.fromkeys(subset | {item} for subset in beam for item in items if item not in subset)
        beam = sorted(larger, key=loss)[:width]
        if not beam or loss(beam[0]) >= loss(best):
            return best
        best = beam[0]


def _subsample(table: Table, labels: Array, seed: int) -> tuple[Table, Array]:
    """Labelled rows, with the frequent classes thinned."""
    rng, present = np.random.default_rng(seed), np.unique(labels[labels >= 0])
    picks = [rng.permutation(np.flatnonzero(labels == label))[: _SAMPLE_ROWS // len(present)] for label in present]
    rows = np.sort(np.concatenate([np.empty(0, dtype=np.int64), *picks]))
    return table.take(rows), labels[rows]
