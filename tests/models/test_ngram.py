from collections import Counter

import numpy as np
import pytest

from prosodic.core.errors import InputError
from prosodic.models import kneser_ney
from prosodic.models.backoff import step
from prosodic.models.ngram import NgramModel


def sentences(seed, count=300, types=60):
    rng = np.random.default_rng(seed)
    return [[f"w{w % types}" for w in rng.zipf(1.4, rng.integers(0, 12))] for _ in range(count)]


def probability(model, history, word):
    state = model.start_state
    for token in [*history, word]:
        log_probability, state = step(model.automaton, state, model.vocabulary.codes[token])
    return np.exp(log_probability)


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("count", [0, 2, 300])
def test_sums_to_one_after_any_history(order, count):
    model = NgramModel.train(sentences(0, count), order, ["w1", "w2", "w3", "w4", "unseen"])
    for history in [[], ["w1"], ["w1", "w1", "w2", "w1"], ["unseen"], ["w2", "<unk>"]]:
        assert sum(probability(model, history, word) for word in model.vocabulary.words) == pytest.approx(1)


def test_matches_the_textbook_recursion():
    text = sentences(1, 400, types=400)
    model = NgramModel.train(text, 3, {word for words in text for word in words})
    padded = [("<s>", *words, "</s>") for words in text]
    raw = Counter(p[i : i + n] for p in padded for n in (1, 2, 3) for i in range(len(p) - n + 1))
    left = Counter(gram[1:] for gram in raw)
    counts = {g: c if len(g) == 3 or g[0] == "<s>" else left[g] for g, c in raw.items() if g != ("<s>",)}

    def expected(gram):
        if not gram:
            return 1 / (len(model.vocabulary.words) - 1)
        n = Counter(c for g, c in counts.items() if len(g) == len(gram))
        discount = [0] + [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
        siblings = [c for g, c in counts.items() if g[:-1] == gram[:-1]]
        own, freed = counts.get(gram, 0), sum(discount[min(c, 3)] for c in siblings)
        return (own - discount[min(own, 3)] + freed * expected(gram[1:])) / sum(siblings)

    for gram in [("w1", "w1", "w2"), ("w2", "w1", "w9"), ("<s>", "w1"), ("w1", "w2", "</s>"), ("w1", "w3", "<unk>")]:
        history = [word for word in gram[:-1] if word != "<s>"]
        assert probability(model, history, gram[-1]) == pytest.approx(expected(gram))


def test_bigram_and_continuation_counts_match_nltk_when_discounts_vanish(monkeypatch):
    lm = pytest.importorskip("nltk.lm")
    monkeypatch.setattr(kneser_ney, "_discounts", lambda counts: np.array([0, 1e-9, 1e-9, 1e-9]))
    text = sentences(2, types=8)
    model = NgramModel.train(text, 2)
    oracle = lm.KneserNeyInterpolated(2, discount=1e-9)
    padded = [["<s>", *words, "</s>"] for words in text]
    oracle.fit([list(zip(p, p[1:], strict=False)) for p in padded], [word for p in padded for word in p])
    for word in ["w1", "w2", "w5", "</s>"]:
        assert probability(model, ["w1"], word) == pytest.approx(oracle.score(word, ["w1"]))
        assert probability(model, ["<unk>"], word) == pytest.approx(oracle.unmasked_score(word, ()))


@pytest.mark.parametrize("order", [2, 3, 4])
def test_kenlm_and_a_reloaded_model_score_alike(tmp_path, order):
    kenlm = pytest.importorskip("kenlm")
    model, test = NgramModel.train(sentences(3), order), sentences(4, types=90)
    model.save(tmp_path / "lm.arpa")
    oracle, ours = kenlm.Model(str(tmp_path / "lm.arpa")), model.log_probabilities(test)
    assert ours / np.log(10) == pytest.approx([oracle.score(" ".join(words)) for words in test], abs=1e-4)
    assert NgramModel.load(tmp_path / "lm.arpa").log_probabilities(test) == pytest.approx(ours, abs=1e-4)


def test_unknown_words_are_expected_where_rare_words_were():
    model = NgramModel.train([["call", f"name{i}", "now"] for i in range(50)], 3)
    assert probability(model, ["call"], "<unk>") > 0.9 > 0.1 > probability(model, [], "<unk>")


def test_words_that_arpa_cannot_spell_read_as_unknown(tmp_path):
    NgramModel.train([["", "a b", "<s>", "é"]] * 3, 2).save(tmp_path / "lm")
    scores = NgramModel.load(tmp_path / "lm").log_probabilities([[""], ["a b"], ["<s>"], ["new"], ["é"]])
    assert len(set(scores[:4])) == 1 and scores[4] != scores[0]


FOREIGN = """made by another tool

\\data\\
ngram  1=   4
ngram  2=   1
ngram  3=   1

\\1-grams:
-0.5 b -0.25
-inf <s> -0.5
-0.7 </s>
-0.3 a -0.125

\\2-grams:
-0.2 <s> a -0.0625
\\3-grams:
-1e-1 a b a
\\end\\"""


def test_reads_a_pruned_file_with_no_unk(tmp_path):
    (tmp_path / "lm").write_bytes(FOREIGN.replace("\n", "\r\n").encode())
    scores = NgramModel.load(tmp_path / "lm").log_probabilities([["a", "b", "a"], ["new"]]) / np.log(10)
    assert scores == pytest.approx([-0.2 + (-0.0625 - 0.125 - 0.5) - 0.1 + (-0.125 - 0.7), -0.5 - 99 - 0.7])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\end\\", "", "expected .data"),
        ("-0.7 </s>", "x </s>", ":11: expected a base-10"),
        ("a -0.125", "a nan", ":12: expected a base-10"),
        ("a b a", "a b", ":17: expected a log probability"),
        ("a b a", "a c a", ":17: a word is not"),
        ("2=   1", "2=2", ":14: the header counts 2"),
        ("ngram  3=   1", "", "counts 2 sections"),
    ],
)
def test_bad_arpa_is_reported_with_its_line(tmp_path, old, new, message):
    (tmp_path / "lm").write_text(FOREIGN.replace(old, new))
    with pytest.raises(InputError, match=message):
        NgramModel.load(tmp_path / "lm")
