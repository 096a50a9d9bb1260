"""Pitch and energy as a shift of one logit.

Little training data has audio, so this small model is fitted after the network, which it leaves unchanged.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Floats, Integers
from prosodic.core.dataset import Table

_LIMIT = 3.0  # deviations
_PENALTIES = (3000.0, 1000.0, 300.0, 100.0, 30.0)
_TREES, _DEPTH, _SHRINKAGE = 300, 3, 0.03
_BLOCK = 1000
_TREE_SCALES = (0.25, 0.5, 0.75, 1.0)


class Examples(NamedTuple):
    features: Table
    logit: Floats  # the network's
    truth: Integers  # 0 or 1


@dataclass(frozen=True)
class AudioHead:
    columns: dict[str, list[float]]  # mean, deviation and weight of each feature
    # The nodes of boosted trees: a column's number, a threshold, two children and a value. A leaf is its own child.
    trees: list[list[float]] = field(default_factory=list)

    @cached_property
    def _nodes(self) -> Floats:
        return np.array(self.trees)

    def shift(self, table: Table) -> Floats:
        """An undefined or absent feature counts as its mean. A word with no features at all is not shifted."""
        mean, deviation, weight = np.array(list(self.columns.values())).reshape(-1, 3).T
        values = np.full((len(table.values), len(self.columns)), np.nan, dtype=np.float32)
        for place, name in enumerate(self.columns):
            if name in table.names:
                values[:, place] = table[name]
        inputs = _standardised(values, mean, deviation)
        shift: Floats = inputs @ weight + (_summed_leaves(self._nodes, inputs) if self.trees else 0)
        return shift * np.isfinite(values).any(axis=1)

    @classmethod
    def fit(cls, train: Examples, dev: Examples, with_trees: bool = False) -> "AudioHead":
        """Whichever of several models does best on dev; an empty one if none helps."""
        from scipy.special import expit

        table = train.features
        table = table.select([name for name in table.names if np.unique(table[name][~np.isnan(table[name])]).size > 1])
        # Centred where the network is unsure, since only there can a shift change a decision.
        unsure = expit(train.logit) * expit(-train.logit)
        defined = np.isfinite(table.values) * unsure[:, None]
        mean = ((np.nan_to_num(table.values) * defined).sum(axis=0) / defined.sum(axis=0)).round(6)
        deviation = np.nanstd(table.values, axis=0).astype(np.float64).round(6)
        inputs = _standardised(table.values, mean, deviation)

        def linear(weight: Floats) -> "AudioHead":
            return cls(dict(zip(table.names, np.c_[mean, deviation, weight].round(6).tolist(), strict=True)))

        heads = [cls({})]
        if table.names:
            heads += [linear(_weights(inputs, train, penalty)) for penalty in _PENALTIES]
        if table.names and with_trees:
            heads += [replace(linear(0 * mean), trees=trees) for trees in _boosted(inputs, train.truth)]
        return min(heads, key=lambda head: _log_loss(dev.logit + head.shift(dev.features), dev.truth))


def _weights(inputs: Floats, train: Examples, penalty: float) -> Floats:
    from scipy.optimize import minimize
    from scipy.special import expit

    def objective(weight: Floats) -> tuple[float, Floats]:
        scores = train.logit + inputs @ weight
        loss = _log_loss(scores, train.truth) + penalty * weight @ weight / 2
        return float(loss), inputs.T @ (expit(scores) - train.truth) + penalty * weight

    weights: Floats = minimize(objective, np.zeros(inputs.shape[1]), method="L-BFGS-B", jac=True).x
    return weights


def _boosted(inputs: Floats, truth: Integers) -> Iterator[list[list[float]]]:
    """The same trees at several scales. They hear the sound alone, as the network knows these lines by heart."""
    from sklearn.ensemble import GradientBoostingClassifier

    sampling = {"max_features": 0.3, "subsample": 0.7, "min_samples_leaf": 15, "random_state": 0}
    model = GradientBoostingClassifier(n_estimators=_TREES, max_depth=_DEPTH, learning_rate=_SHRINKAGE, **sampling)
    grown = [estimator.tree_ for estimator in model.fit(inputs, truth).estimators_[:, 0]]
    for scale in _TREE_SCALES:
        nodes: list[list[float]] = []
        for tree in grown:
            own = np.arange(tree.node_count)
            left, right = (
                len(nodes) + np.where(side < 0, own, side) for side in (tree.children_left, tree.children_right)
            )
            value = scale * _SHRINKAGE * tree.value[:, 0, 0]
            nodes += np.column_stack([tree.feature.clip(0), tree.threshold, left, right, value]).round(4).tolist()
        yield nodes


def _summed_leaves(nodes: Floats, inputs: Floats) -> Floats:
    """All the trees at once, on a block of rows at a time."""
    column, left, right = nodes[:, [0, 2, 3]].astype(np.int64).T
    is_child = np.isin(np.arange(len(nodes)), np.r_[left, right][np.tile(left != right, 2)])
    sums = []
    for block in np.array_split(inputs, len(inputs) // _BLOCK + 1):
        reached = np.tile(np.flatnonzero(~is_child), (len(block), 1))
        for _ in range(_DEPTH):
            is_low = np.take_along_axis(block, column[reached], axis=1) <= nodes[reached, 1]
            reached = np.where(is_low, left[reached], right[reached])
        sums.append(nodes[reached, 4].sum(axis=1))
    return np.concatenate(sums)


def _standardised(values: Floats, mean: Floats, deviation: Floats) -> Floats:
    return np.nan_to_num((values - mean) / np.maximum(deviation, 1e-6)).clip(-_LIMIT, _LIMIT)


def _log_loss(scores: Floats, truth: Integers) -> float:
    return float(np.sum(np.logaddexp(0, scores) - truth * scores))
