import subprocess
import sys

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.models.store import load_arrays, save_arrays
from prosodic.models.trees import TreeEnsemble, TreeSettings, _balanced_samples

NAMES = ("shifted", "noise", "empty", "patchy")
CLASSES = ("none", "event", "absent")
FEW = TreeSettings(max_trees=8)


def synthetic(seed, rows=8000, rate=0.1):
    rng = np.random.default_rng(seed)
    labels = (rng.random(rows) < rate).astype(int)
    values = rng.normal(size=(rows, 4)).astype(np.float32)
    values[:, 0] += 2 * labels
    values[:, 2] = values[rng.random(rows) < 0.2 + 0.4 * labels, 3] = np.nan
    return Table(NAMES, values), labels


@pytest.fixture(scope="module")
def trees():
    return TreeEnsemble.train(*synthetic(0), CLASSES, FEW)


@pytest.mark.parametrize(("rows", "rate"), [(8000, 0.1), (50_000, 0.004)])
def test_posteriors_approach_the_true_ones_under_equal_priors(rows, rate):
    trees = TreeEnsemble.train(*synthetic(0, rows, rate), CLASSES)
    test, _ = synthetic(1, rate=0.5)
    log_odds = 2 * test["shifted"] - 2 + np.log(np.where(np.isnan(test["patchy"]), 3, 0.5))
    posteriors = trees.posteriors(test)
    assert np.abs(posteriors[:, 1] - 1 / (1 + np.exp(-log_odds))).mean() < 0.07
    assert (posteriors > 0).all() and posteriors[:, 2].max() < 1e-3
    assert (trees.priors * np.exp(trees.log_likelihoods(test))).sum(axis=1) == pytest.approx(1)


def test_rows_reach_the_leaves_that_scikit_learn_sends_them_to(monkeypatch):
    fitted, fit = [], DecisionTreeClassifier.fit
    monkeypatch.setattr(DecisionTreeClassifier, "fit", lambda *args: fitted.append(fit(*args)))
    table, labels = synthetic(2)
    values = (4 * table.values).round().clip(-6, 12) + 6  # whole numbers from 0 are their own bins
    trees = TreeEnsemble.train(Table(NAMES, values), labels, CLASSES, TreeSettings(max_trees=1))
    expected = trees.node_posteriors[fitted[0].apply(values)]
    assert trees.posteriors(Table(NAMES, values)) == pytest.approx(expected, abs=1e-5)


def test_the_majority_is_split_and_the_minority_shared():
    labels = np.repeat([0, 1, -1], [500, 100, 50])
    samples = _balanced_samples(labels, TreeSettings(max_trees=5), np.random.default_rng(0))
    assert np.bincount(np.concatenate(samples)).tolist() == [1] * 500 + [5] * 100


def test_usage_and_description(trees):
    usage = trees.usage()
    assert next(iter(usage)) == "shifted" and usage["empty"] == 0 and sum(usage.values()) == pytest.approx(1)
    lines = trees.describe(1).splitlines()
    assert len(lines) == 3 and lines[1].startswith("  shifted <= ") and ": event 0." in lines[2]


def test_columns_are_found_by_name(trees):
    table, _ = synthetic(3, 50)
    assert (trees.posteriors(Table(NAMES[::-1], table.values[:, ::-1])) == trees.posteriors(table)).all()
    with pytest.raises(InputError, match="lacks: empty, patchy"):
        trees.posteriors(Table(NAMES[:2], table.values[:, :2]))


@pytest.mark.parametrize("labels", [[0], [0, 0, -1], [0, 1, 2], [1, 0, 0, 0]])
@pytest.mark.parametrize("columns", [0, 4])
def test_tiny_data(labels, columns):
    table = Table(NAMES[:columns], synthetic(4, len(labels))[0].values[:, :columns])
    trees = TreeEnsemble.train(table, np.array(labels), CLASSES, FEW)
    assert np.isfinite(trees.log_likelihoods(table)).all() and len(trees.usage()) == columns


def test_no_labels():
    with pytest.raises(InputError, match="no training row"):
        TreeEnsemble.train(synthetic(0, 3)[0], np.full(3, -1), CLASSES)


def test_saved_trees_are_reproducible_and_need_no_scikit_learn(trees, tmp_path):
    trees.save(tmp_path / "a")
    TreeEnsemble.train(*synthetic(0), CLASSES, FEW).save(tmp_path / "b")
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    table, _ = synthetic(5, 50)
    assert (TreeEnsemble.load(tmp_path / "a").posteriors(table) == trees.posteriors(table)).all()
    script = "import sys, prosodic.models.trees as t; t.TreeEnsemble.load(sys.argv[1]); print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "a"]).strip() == b"False"


@pytest.mark.parametrize(
    ("name", "value"), [("children", 0), ("children", 10**6), ("feature", 4), ("roots", -1), ("priors", np.nan)]
)
def test_damaged_trees_are_refused(trees, tmp_path, name, value):
    trees.save(tmp_path / "a")
    arrays, meta = load_arrays(tmp_path / "a")
    arrays[name][0] = value
    save_arrays(tmp_path / "a", arrays, meta)
    with pytest.raises(InputError, match="damaged"):
        TreeEnsemble.load(tmp_path / "a")
