import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from prosodic.core.dataset import Table
from prosodic.models.bins import MISSING, bin_edges, to_bins
from prosodic.models.boostexter import BoosTexter, Examples
from prosodic.models.trees import TreeEnsemble, TreeSettings


def telling(seed, shares, rows=100_000):
    """A feature that gives the class away, though none of its values repeats."""
    rng = np.random.default_rng(seed)
    labels = rng.choice(len(shares), rows, p=shares)
    return Table(("own",), (labels + rng.random(rows) / 10).astype(np.float32)[:, None]), labels


@pytest.mark.parametrize("shares", [(0.8, 0.2), (0.997, 0.003), (0.003, 0.997), (0.5, 0.3, 0.2)])
@pytest.mark.parametrize("seed", range(3))
def test_a_feature_that_gives_the_answer_leaves_no_error(shares, seed):
    train, (table, labels) = telling(seed, shares), telling(seed + 10, shares)
    classes = "abc"[: len(shares)]
    trees = TreeEnsemble.train(*train, classes, TreeSettings(max_trees=20))
    assert ((trees.priors * trees.posteriors(table)).argmax(axis=1) == labels).all()
    boosted = BoosTexter.train(*(Examples(table=train[0]), train[1]) * 2, classes, max_rounds=20)
    assert (boosted.scores(Examples(table=table)).argmax(axis=1) == labels).all()


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_event_gets_the_threshold_of_an_exact_tree(seed):
    rng = np.random.default_rng(seed)
    labels = (rng.random(20_000) < 0.004).astype(int)
    values = (rng.normal(size=len(labels)) + 4 * labels).astype(np.float32)[:, None]
    exact = DecisionTreeClassifier(max_depth=1).fit(values, labels).tree_.threshold[0]
    assert np.abs(bin_edges(values, labels) - exact).min() < 1e-6


def test_a_weak_feature_keeps_bins_of_equal_size():
    rng = np.random.default_rng(0)
    labels = (rng.random(6300) < 0.2).astype(int)
    values = (rng.normal(size=len(labels)) + labels).astype(np.float32)[:, None]
    sizes = np.bincount(to_bins(values, bin_edges(values, labels))[:, 0])
    assert len(sizes) == MISSING and np.ptp(sizes) <= 1


@pytest.mark.parametrize("seed", range(30))
def test_edges_rise_and_keep_a_bin_for_the_undefined(seed):
    rng = np.random.default_rng(seed)
    labels = rng.integers(-1, 3, rng.integers(1, 400))
    values = (labels[:, None] + rng.normal(size=(len(labels), 3)) * [0.01, 0.2, 5]).astype(np.float32)
    odd = rng.random(values.shape) < 0.1
    values[odd] = rng.choice([np.nan, np.inf, -np.inf, 0], odd.sum())
    edges = bin_edges(values, labels)
    assert (edges[:, 1:] >= edges[:, :-1]).all() and (edges > -np.inf).all()
    assert ((to_bins(values, edges) == MISSING) == np.isnan(values)).all()
