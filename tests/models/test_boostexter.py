from itertools import islice

import numpy as np
import pytest
from scipy.sparse import csc_array

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.features.lexical import boundary_grams
from prosodic.models import stumps
from prosodic.models.bins import MISSING
from prosodic.models.boostexter import BoosTexter, Examples
from prosodic.models.store import load_arrays, save_arrays

CLASSES = ("no", "yes")


def synthetic(seed, rows=6000):
    """Examples, labels, and the true probability of the second class."""
    rng = np.random.default_rng(seed)
    words, values = rng.choice(["right", "so", *"abcdefgh"], rows), rng.normal(size=(rows, 3)).astype(np.float32)
    values[rng.random(rows) < 0.2, 1] = values[:, 2] = np.nan
    log_odds = -3 + 4 * (words == "right") + 2 * (np.roll(words, -1) == "so") + 2 * (values[:, 0] > 0.5)
    truth = 1 / (1 + np.exp(-log_odds - 2 * np.isnan(values[:, 1])))
    examples = Examples(boundary_grams(Transcript.of(words.tolist())), Table(("pause", "pitch", "empty"), values))
    return examples, (rng.random(rows) < truth).astype(int), truth


@pytest.fixture(scope="module")
def model():
    return BoosTexter.train(*synthetic(0)[:2], *synthetic(1)[:2], CLASSES, patience=60)


@pytest.mark.parametrize("outputs", [1, 3, 6])
def test_each_round_is_that_of_plain_adaboost_mh(outputs):
    rng = np.random.default_rng(outputs)
    bins = rng.choice(np.array([0, 1, 2, 3, 4, MISSING], dtype=np.uint8), (300, 3))
    present = rng.random((300, 12)) < rng.random(12)
    label = (present[:, 0] + (bins[:, 0] > 2) + rng.integers(0, 6, 300) * (rng.random(300) < 0.5)) % max(outputs, 2)
    positive = (label - (outputs == 1)).astype(np.int16)
    signs = np.where(positive[:, None] == np.arange(outputs), 1, -1)
    splits = {(g, stumps.NO_CUT): present[:, g].astype(int) for g in range(12)}
    splits |= {(c, t): (bins[:, c] > t) + 1 * (bins[:, c] == MISSING) for c in range(3) for t in range(MISSING)}
    weights = np.full(signs.shape, 1 / signs.size)
    for feature, cut, votes in islice(stumps.boost(bins, csc_array(present), positive, outputs), 60):
        sums = {key: [np.eye(3)[b].T @ (weights * (signs == s)) for s in (1, -1)] for key, b in splits.items()}
        plus, minus = sums[feature, cut]
        assert np.sqrt(plus * minus).sum() == pytest.approx(min(np.sqrt(p * m).sum() for p, m in sums.values()))
        assert votes == pytest.approx(np.log((plus + 0.5 / signs.size) / (minus + 0.5 / signs.size)) / 2, abs=1e-7)
        weights *= np.exp(-signs * votes[splits[feature, cut]])
        weights /= weights.sum()


def test_posteriors_approach_the_true_ones(model):
    examples, _, truth = synthetic(2)
    assert np.abs(model.posteriors(examples)[:, 1] - truth).mean() < 0.04


def test_stops_on_dev_and_records_its_errors(model):
    dev, labels, _ = synthetic(1)
    assert len(model.rules) < len(model.dev_errors) < 500
    assert model.dev_errors[len(model.rules) - 1] == (model.scores(dev).argmax(axis=1) != labels).mean()


def test_a_short_shortlist_finds_the_same_first_rules(model, monkeypatch):
    monkeypatch.setattr(stumps, "SHORTLIST", 20)
    short = BoosTexter.train(*synthetic(0)[:2], *synthetic(1)[:2], CLASSES, max_rounds=4)
    assert short.describe() == model.describe(4)
    assert '1  w0 = "right": yes +' in short.describe() and "undefined: yes +" in short.describe()


def test_unlabelled_rows_are_skipped():
    examples, labels, _ = synthetic(0, 500)
    labels[::3] = -1
    rows = np.flatnonzero(labels >= 0)
    whole = BoosTexter.train(examples, labels, examples, labels, CLASSES, 20)
    part = BoosTexter.train(*(examples.take(rows), labels[rows]) * 2, CLASSES, 20)
    assert (whole.posteriors(examples) == part.posteriors(examples)).all()


@pytest.mark.parametrize("classes", [CLASSES, ("no", "yes", "absent")])
@pytest.mark.parametrize("part", ["grams", "table"])
def test_separable_data_stays_finite(classes, part):
    words = ["a", "b", "c"] * 30
    labels = np.array([0, 1, 0] * 30)
    parts = {"grams": boundary_grams(Transcript.of(words)), "table": Table(("x",), labels[:, None].astype(np.float32))}
    examples = Examples(**{part: parts[part]})
    model = BoosTexter.train(examples, labels, examples, labels, classes, patience=200)
    assert (model.posteriors(examples)[np.arange(90), labels] > 0.99).all() and model.dev_errors[-1] == 0


@pytest.mark.parametrize("dev_label", [0, -1])
def test_one_class_and_no_dev_labels(dev_label):
    examples, _, _ = synthetic(0, 40)
    model = BoosTexter.train(examples, np.zeros(40, int), examples, np.full(40, dev_label), CLASSES, 100)
    assert (model.posteriors(examples)[:, 0] > 0.9).all()


def test_absent_evidence_is_named(model):
    examples, _, _ = synthetic(2, 20)
    with pytest.raises(InputError, match="lacks: .*pause, pitch"):
        model.posteriors(Examples(grams=examples.grams))
    with pytest.raises(InputError, match="needs N-grams"):
        model.posteriors(Examples(table=examples.table))


def test_round_trip_and_damage(model, tmp_path):
    examples, _, _ = synthetic(2, 200)
    model.save(tmp_path / "model")
    loaded = BoosTexter.load(tmp_path / "model")
    assert (loaded.posteriors(examples) == model.posteriors(examples)).all() and loaded.describe() == model.describe()
    arrays, meta = load_arrays(tmp_path / "model")
    save_arrays(tmp_path / "model", {**arrays, "votes": arrays["votes"][:, :2]}, meta)
    with pytest.raises(InputError, match="damaged"):
        BoosTexter.load(tmp_path / "model")
