"""Decision trees as plain arrays, and the loops that walk them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.models.store import checked, require

LEAF = -1
_BLOCK = 256  # rows that take each step together, so that their branches overlap in the processor


class Forest(NamedTuple):
    """Nodes of all trees. A child comes after its parent, and both children of a leaf are itself."""

    roots: Array
    feature: Array  # LEAF at a leaf
    threshold: Array
    children: Array  # [node, (at most the threshold, above it, undefined)]

    @classmethod
    def checked(cls, arrays: Mapping[str, Array], features: int) -> "Forest":
        nodes = len(arrays["feature"])
        roots = checked(arrays, "roots", np.int32, len(arrays["roots"]))
        feature, children = checked(arrays, "feature", np.int32, nodes), checked(arrays, "children", np.int32, nodes, 3)
        require(len(roots) and np.all((roots >= 0) & (roots < nodes)), "a root is out of range")
        require((feature >= LEAF) & (feature < features), "a feature is out of range")
        onward = children - np.arange(nodes)[:, None]
        require(np.where(feature[:, None] == LEAF, onward == 0, onward > 0) & (children < nodes), "a branch is wrong")
        return cls(roots, feature, checked(arrays, "threshold", np.float32, nodes), children)


@compiled
def _descend(forest: Forest, root: int, values: Array) -> Array:
    """The leaf that each row reaches."""
    nodes, active = np.full(len(values), root, np.uint32), np.arange(len(values)).astype(np.uint32)
    count = 0 if forest.feature[root] == LEAF else len(values)
    while count:
        remaining = 0
        for place in range(count):
            row = active[place]
            node = nodes[row]
            value = values[row, np.uint32(forest.feature[node])]
            nodes[row] = forest.children[node, np.uint32((value > forest.threshold[node]) + 2 * np.isnan(value))]
            active[np.uint32(remaining)] = row
            remaining += forest.feature[nodes[row]] != LEAF
        count = remaining
    return nodes


@compiled
def mean_at_leaves(forest: Forest, outputs: Array, values: Array) -> Array:
    """For each row, the mean over trees of `outputs[leaf]`."""
    total = np.zeros((len(values), outputs.shape[1]))
    for start in range(0, len(values), _BLOCK):
        for root in forest.roots:
            for row, leaf in enumerate(_descend(forest, root, values[start : start + _BLOCK])):
                for label in range(outputs.shape[1]):
                    total[start + row, label] += outputs[leaf, label]
    return total / len(forest.roots)


@compiled
def count_at_nodes(forest: Forest, values: Array, labels: Array, classes: int) -> Array:
    """How many labelled rows of each class pass through each node."""
    counts = np.zeros((len(forest.feature), classes))
    for start in range(0, len(values), _BLOCK):
        for root in forest.roots:
            for row, leaf in enumerate(_descend(forest, root, values[start : start + _BLOCK])):
                if labels[start + row] >= 0:
                    counts[leaf, labels[start + row]] += 1
    for node in range(len(counts) - 1, -1, -1):
        if forest.feature[node] != LEAF:
            counts[node] = counts[forest.children[node, 0]] + counts[forest.children[node, 1]]
    return counts


@compiled
def node_likelihoods(forest: Forest, counts: Array, smoothing: float) -> Array:
    """P(node | class). At each split a class gets `smoothing` more rows, which go as the average class does.

    So where a class has few rows left, the rest of the tree says little about it.
    """
    likelihoods = np.zeros(counts.shape)
    for root in forest.roots:
        likelihoods[root] = counts[root] > 0
    per_row = 1 / np.maximum(counts[forest.roots[0]], 1)
    for node in range(len(counts)):
        if forest.feature[node] != LEAF:
            for child in forest.children[node, :2]:
                share = (counts[child] * per_row).sum() / (counts[node] * per_row).sum()
                likelihoods[child] = (
                    likelihoods[node] * (counts[child] + smoothing * share) / (counts[node] + smoothing)
                )
    return likelihoods
