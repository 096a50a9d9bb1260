import numpy as np

from prosodic.core.transcript import Transcript
from prosodic.features.lexical import boundary_grams, unit_grams

TALK = Transcript.of(["So,", "Yeah", "so", "we", "[noise]"], speaker=list("abaab"))


def spelled(grams, row):
    return {grams.gram(column) for column in grams.presence.tocsr()[[row]].indices}


def test_the_papers_templates_stay_inside_a_stream():
    assert spelled(boundary_grams(TALK), 0) == {
        ("w0", "so"),
        ("w1", "so"),
        ("w0 w1", "so", "so"),
        ("w-1 w0", "<s>", "so"),
        ("w-1 w0 w1", "<s>", "so", "so"),
        ("w0 w1 w2", "so", "so", "we"),
        ("w0==w1",),
    }


def test_causal_templates_ignore_later_words():
    whole, cut = boundary_grams(TALK, causal=True), boundary_grams(TALK.take(slice(3)), causal=True)
    assert spelled(whole, 2) == spelled(cut, 2) >= {("w-2 w-1 w0", "<s>", "so", "so")}


def test_units_are_bags_with_marks():
    grams = unit_grams(TALK, [np.array([0, 2]), np.array([], dtype=int), np.array([1])])
    bag = {"so", "<s> so", "so so", "so </s>", "<s> so so", "so so </s>"}
    assert {" ".join(gram[1:]) for gram in spelled(grams, 0)} == bag
    assert spelled(grams, 1) == {("2-gram", "<s>", "</s>")}
    assert grams.rows_with(("1-gram", "so")).tolist() == [0]


def test_grams_are_found_by_name_in_other_text():
    other = boundary_grams(Transcript.of(["we", "yeah", "[laugh]", "so", "we"]))
    assert other.rows_with(("w0 w1", "so", "we")).tolist() == [3]
    assert other.rows_with(("w0 w1", "yeah", "")).tolist() == [1]
    assert other.take(np.array([4, 1, 0])).rows_with(("w0", "we")).tolist() == [0, 2]
    assert not len(other.rows_with(("w0", "unseen"))) and not len(other.rows_with(("w0==w1",)))


def test_no_words():
    assert len(boundary_grams(Transcript.of([]))) == len(unit_grams(Transcript.of([]), [])) == 0
