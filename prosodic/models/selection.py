"""Two ways to choose features for the trees: by their usage, and by a search judged on held-out data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.models.trees import TreeEnsemble, TreeSettings

_FIRST_TREES = TreeSettings(max_trees=10, rows_per_tree=6_000, total_rows=60_000, max_depth=9, min_leaf=10)
_SEARCH_TREES = TreeSettings(max_trees=4, rows_per_tree=6_000, total_rows=24_000, max_depth=8, min_leaf=30)
_SAMPLE_ROWS = 100_000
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
        family = tuple(name.split(".")[:2])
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
    max_trials: int = 40,
    seed: int = 0,
) -> tuple[str, ...]:
    """Backward elimination around tree growing (Shriberg and Stolcke, section 2.3).

    From the least used feature up, one is dropped if trees grown without it have a lower cross-entropy on dev under
    equal priors. The gain must pass two standard errors: the trees here are small, and chance would drop half.
    """
    train, labels = _subsample(train_table, train_labels, seed)
    dev, truth = _subsample(dev_table, dev_labels, seed)
    if len(truth) < 2:
        return train.names
    weights = 1 / np.bincount(truth)[truth]

    def trial(names: tuple[str, ...]) -> tuple[TreeEnsemble, Array]:
        trees = TreeEnsemble.train(train.select(names), labels, classes, _SEARCH_TREES, seed)
        return trees, -weights * np.log(trees.posteriors(dev)[np.arange(len(truth)), truth])

    best, best_losses = trial(train.names)
    for candidate in [name for name, share in reversed(best.usage().items()) if share > 0][:max_trials]:
        if len(best.names) > 1:
            trees, losses = trial(tuple(name for name in best.names if name != candidate))
            gains = best_losses - losses
            if gains.mean() > 2 * gains.std() / np.sqrt(len(gains)):
                best, best_losses = trees, losses
    return best.names


def _subsample(table: Table, labels: Array, seed: int) -> tuple[Table, Array]:
    """Labelled rows, with the frequent classes thinned."""
    rng, present = np.random.default_rng(seed), np.unique(labels[labels >= 0])
    picks = [rng.permutation(np.flatnonzero(labels == label))[: _SAMPLE_ROWS // len(present)] for label in present]
    rows = np.sort(np.concatenate([np.empty(0, dtype=np.int64), *picks]))
    return table.take(rows), labels[rows]
