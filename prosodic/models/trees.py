"""Prosodic decision trees, with ensemble bagging on balanced samples (Kolář, Shriberg and Liu 2006, section 2.3)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.files import StrPath
from prosodic.models.bins import MISSING, bin_edges, to_bins
from prosodic.models.columns import class_sizes, column_indices
from prosodic.models.forest import LEAF, Forest, count_at_nodes, mean_at_leaves, node_likelihoods
from prosodic.models.store import checked, damage_reported, load_arrays, require, save_arrays

_SMOOTHING = 4.0
_LEAST_POSTERIOR = 1e-6
_LEAST_QUOTA = 50


@dataclass(frozen=True)
class TreeSettings:
    """Time goes with `total_rows`: small samples get more trees, up to `max_trees`."""

    max_trees: int = 50
    rows_per_tree: int = 60_000
    total_rows: int = 840_000
    max_depth: int = 20
    min_leaf: int = 10  # lowered for samples too small to be split by it


DEFAULT_SETTINGS = TreeSettings()


@dataclass(frozen=True, eq=False)
class TreeEnsemble:
    names: tuple[str, ...]
    classes: tuple[str, ...]
    priors: Array  # of the training labels, never 0
    forest: Forest
    node_posteriors: Array
    node_share: Array  # of the training rows under equal priors

    @classmethod
    def train(
        cls,
        table: Table,
        labels: Array,
        classes: Sequence[str],
        settings: TreeSettings = DEFAULT_SETTINGS,
        seed: int = 0,
    ) -> "TreeEnsemble":
        """Each tree takes its shape from its own balanced sample, and its probabilities from all the rows."""
        sizes = class_sizes(labels, classes, len(table.values))
        values, labels = np.ascontiguousarray(table.values, dtype=np.float32), labels.astype(np.int64)
        forest = _grow(values, labels, settings, seed)
        counts = count_at_nodes(forest, values, labels, len(classes))
        likelihoods = node_likelihoods(forest, counts, _SMOOTHING)
        posteriors = np.maximum(likelihoods / likelihoods.sum(axis=1, keepdims=True), _LEAST_POSTERIOR)
        share = (counts[:, sizes > 0] / sizes[sizes > 0]).mean(axis=1)
        priors = (sizes + 0.5) / (sizes + 0.5).sum()
        return cls(table.names, tuple(classes), priors, forest, posteriors.astype(np.float32), share.astype(np.float32))

    def posteriors(self, table: Table) -> Array:
        """P(class | features) under equal priors."""
        values = np.ascontiguousarray(table.values[:, column_indices(table, self.names)], dtype=np.float32)
        mean = mean_at_leaves(self.forest, self.node_posteriors, values)
        return mean / mean.sum(axis=1, keepdims=True)

    def log_likelihoods(self, table: Table) -> Array:
        """log P(features | class) / P(features): 0 says nothing, and `priors * exp(...)` is the true posterior."""
        posteriors = self.posteriors(table)
        return np.log(posteriors / (posteriors * self.priors).sum(axis=1, keepdims=True))

    def usage(self) -> dict[str, float]:
        """Each feature's share of the questions asked of training rows under equal priors, most used first."""
        asks = self.forest.feature != LEAF
        asked = np.bincount(self.forest.feature[asks], self.node_share[asks], len(self.names))
        return {self.names[f]: float(asked[f] / (asked.sum() or 1)) for f in np.argsort(-asked, kind="stable")}

    def describe(self, max_depth: int = 3) -> str:
        """The top of the first tree: each test, the share of rows that pass it, and their likeliest classes."""
        return "\n".join(self._lines(int(self.forest.roots[0]), "all", 0, max_depth))

    def _lines(self, node: int, test: str, depth: int, max_depth: int) -> Iterator[str]:
        posteriors = self.node_posteriors[node]
        likeliest = ", ".join(f"{self.classes[k]} {posteriors[k]:.2f}" for k in np.argsort(-posteriors)[:3])
        yield f"{'  ' * depth}{test} ({self.node_share[node]:.1%}): {likeliest}"
        if depth < max_depth and self.forest.feature[node] != LEAF:
            name, threshold = self.names[self.forest.feature[node]], self.forest.threshold[node]
            low, high, undefined = self.forest.children[node].tolist()
            for child, sign, whole in ((low, "<=", "defined"), (high, ">", "undefined")):
                test = f"{name} {sign} {threshold:.4g}{' or undefined' if child == undefined else ''}"
                yield from self._lines(child, test if threshold < np.inf else f"{name} {whole}", depth + 1, max_depth)

    def save(self, path: StrPath) -> None:
        arrays = {"priors": self.priors, "node_posteriors": self.node_posteriors, "node_share": self.node_share}
        save_arrays(path, arrays | self.forest._asdict(), {"names": self.names, "classes": self.classes})

    @classmethod
    def load(cls, path: StrPath) -> "TreeEnsemble":
        arrays, meta = load_arrays(path)
        with damage_reported(path):
            names, classes = tuple(map(str, meta["names"])), tuple(map(str, meta["classes"]))
            forest = Forest.checked(arrays, len(names))
            priors = checked(arrays, "priors", np.float64, len(classes))
            posteriors = checked(arrays, "node_posteriors", np.float32, len(forest.feature), len(classes))
            require(all(np.all((p > 0) & (p <= 1)) for p in (priors, posteriors)), "a probability is out of range")
            share = checked(arrays, "node_share", np.float32, len(forest.feature))
            return cls(names, classes, priors, forest, posteriors, share)


def _balanced_samples(labels: Array, settings: TreeSettings, rng: np.random.Generator) -> list[Array]:
    """Each class is dealt out to the trees in equal, disjoint hands, going round again when it runs out.

    A hand is the size of the second largest class: with two classes, the paper's minority. Rarer ones go in whole.
    """
    members = [rng.permutation(np.flatnonzero(labels == label)) for label in np.unique(labels[labels >= 0])]
    second = sorted(map(len, members))[-2:][0]
    quota = max(1, min(max(second, _LEAST_QUOTA), settings.rows_per_tree // len(members)))
    hands = [min(quota, len(rows)) for rows in members]
    return [
        np.concatenate([r[(tree * hand + np.arange(hand)) % len(r)] for r, hand in zip(members, hands, strict=True)])
        for tree in range(min(settings.max_trees, max(1, settings.total_rows // sum(hands))))
    ]


def _grow(values: Array, labels: Array, settings: TreeSettings, seed: int) -> Forest:
    from sklearn.tree import DecisionTreeClassifier

    if not values.shape[1]:
        values = np.zeros((len(values), 1), dtype=np.float32)  # a constant, so each tree is one leaf
    rng, edges = np.random.default_rng(seed), bin_edges(values, labels)
    trees, first = [], 0
    for sample in _balanced_samples(labels, settings, rng):
        rows, draws = np.unique(rng.choice(sample, len(sample)), return_counts=True)
        weights = draws / np.bincount(labels[rows], draws)[labels[rows]]
        # scikit-learn sorts at every node, which is much faster on few distinct values.
        bins = to_bins(values[rows], edges)
        tree = DecisionTreeClassifier(
            max_depth=settings.max_depth,
            min_samples_leaf=min(settings.min_leaf, 1 + len(rows) // 50),
            random_state=rng.integers(2**31),
        )
        tree.fit(np.where(bins == MISSING, np.float32(np.nan), bins), labels[rows], weights)
        grown = tree.tree_
        leaf, feature = grown.children_left < 0, np.maximum(grown.feature, 0)
        low, high = grown.children_left, grown.children_right
        children = np.column_stack([low, high, np.where(grown.missing_go_to_left, low, high)])
        children[leaf] = np.flatnonzero(leaf)[:, None]
        threshold = edges[feature, grown.threshold.clip(0, MISSING - 1).astype(int)]
        trees.append(([first], np.where(leaf, LEAF, feature), threshold, children + first))
        first += grown.node_count
    roots, feature, threshold, children = (np.concatenate(same) for same in zip(*trees, strict=True))
    return Forest(roots.astype(np.int32), feature.astype(np.int32), threshold, children.astype(np.int32))
