from itertools import product

import numpy as np
import pytest

from prosodic.core.errors import InputError
from prosodic.models.hidden_event import HiddenEventModel
from prosodic.models.ngram import NgramModel

CLASSES = ("none", "sentence", "repair", "absent")


def trained(order):
    rng = np.random.default_rng(order)
    words = [rng.choice(list("abcde"), rng.integers(1, 30)).tolist() for _ in range(60)]
    events = [np.where(rng.random(len(w)) < 0.3, rng.integers(1, 3, len(w)), np.array(w) == "a") for w in words]
    return HiddenEventModel.train(words, events, CLASSES, order)


def tagged(words, path):
    return [t for word, e in zip(words, path, strict=True) for t in ([word, f"<{CLASSES[e]}>"] if e else [word])]


def enumerate_paths(model, words, log_likelihoods):
    paths = np.array(list(product(range(len(CLASSES)), repeat=len(words))), dtype=int)
    plain = NgramModel.from_arpa(model.language_model.to_arpa())  # reads event tokens as words
    scores = plain.log_probabilities([tagged(words, path) for path in paths])
    return paths, np.exp(scores + log_likelihoods[np.arange(len(words)), paths].sum(axis=1))


@pytest.mark.parametrize("order", [1, 2, 3, 4, 5])
def test_agrees_with_enumeration(order):
    model = trained(order)
    sequences = [[], list("abzca"), ["b"], [], list("eeda"), []]
    log_likelihoods = np.random.default_rng(0).normal(0, 2, (10, 4))
    log_likelihoods[2, 1] = -np.inf
    lattice, start = model.lattice(sequences), 0
    for index, words in enumerate(sequences):
        rows = slice(start, start := start + len(words))
        paths, mass = enumerate_paths(model, words, log_likelihoods[rows])
        expected = np.array([np.bincount(column, mass) for column in paths.T]).reshape(-1, 4) / mass.sum()
        assert lattice.posteriors(log_likelihoods)[rows] == pytest.approx(expected, abs=1e-6)
        assert lattice.viterbi(log_likelihoods)[rows].tolist() == paths[mass.argmax()].tolist()
        assert lattice.log_evidence(log_likelihoods)[index] == pytest.approx(np.log(mass.sum()), abs=1e-5)


def test_filtering_uses_nothing_after_the_gap():
    model, log_likelihoods = trained(3), np.random.default_rng(1).normal(size=(6, 4))
    whole = model.lattice([list("bcabde")]).filtered(log_likelihoods)
    assert model.lattice([list("bca")]).filtered(log_likelihoods[:3]) == pytest.approx(whole[:3])
    assert whole.sum(axis=1) == pytest.approx(1)
    assert model.lattice([list("bcab")]).filtered().argmax(axis=1).tolist() == [0, 0, 1, 0]


def test_long_sequences_and_extreme_likelihoods_do_not_underflow():
    rng = np.random.default_rng(2)
    lattice = trained(4).lattice([rng.choice(list("abcdez"), 100_000).tolist()])
    forced = rng.integers(0, 4, 100_000)
    log_likelihoods = np.where(np.eye(4)[forced] > 0, -900.0, -5000.0)
    assert (lattice.posteriors(log_likelihoods)[np.arange(100_000), forced] > 0.999).all()
    assert (lattice.viterbi(log_likelihoods) == forced).all()
    assert np.isfinite(lattice.log_evidence(log_likelihoods)).all()


def test_no_tokens():
    lattice = trained(2).lattice([])
    assert lattice.posteriors().shape == lattice.filtered().shape == (0, 4)
    assert len(lattice.viterbi()) == len(lattice.log_evidence()) == 0


def test_unlabelled_gaps_teach_nothing():
    words, events = [list("abab")] * 5, [np.array([1, 0, 1, 0])] * 5
    plain = HiddenEventModel.train(words, events, CLASSES, 3)
    padded = HiddenEventModel.train([*words, list("aabb")], [*events, np.full(4, -1)], CLASSES, 3)
    assert padded.lattice([list("aabb")]).posteriors()[1:3].argmax(axis=1).tolist() == [1, 0]
    assert padded.lattice([list("aabb")]).posteriors() == pytest.approx(
        plain.lattice([list("aabb")]).posteriors(), abs=0.05
    )


def test_a_word_spelled_like_an_event_is_an_unknown_word():
    spelled, unknown = trained(3).lattice([["a", "<sentence>"], ["a", "new"]]).log_evidence()
    assert spelled == pytest.approx(unknown)


def test_saves_its_classes_in_an_arpa_file_that_kenlm_reads(tmp_path):
    model, path = trained(3), tmp_path / "lm.arpa"
    model.save(path)
    loaded = HiddenEventModel.load(path)
    assert loaded.classes == CLASSES
    assert loaded.lattice([list("abc")]).posteriors() == pytest.approx(model.lattice([list("abc")]).posteriors(), 1e-4)
    assert pytest.importorskip("kenlm").Model(str(path)).order == 3
    model.language_model.save(path)
    with pytest.raises(InputError, match="does not list its event classes"):
        HiddenEventModel.load(path)
