"""Spoiling changes marks and capitals, and never a word."""

import numpy as np

from prosodic.recipe.stages.spoil_marks import left_bare, with_bad_habits

TEXT = np.array(("Well, it rained. We left early. Anna stayed. Did you? " * 100).split(), dtype=object)
IS_LOWER = TEXT != "Anna"


def letters(spelling):
    return [word.lower().rstrip(",.?") for word in spelling]


def test_some_stretches_are_left_bare_and_the_rest_as_they_were():
    spoiled = left_bare(TEXT, np.random.default_rng(0))
    assert letters(spoiled) == letters(TEXT)
    assert {"Well,", "well"} == set(spoiled[::10])


def test_each_habit_occurs_and_names_keep_their_capitals():
    spoiled = [with_bad_habits(TEXT, IS_LOWER, np.random.default_rng(seed)) for seed in range(30)]
    assert all(letters(spelling) == letters(TEXT) and "anna" not in spelling for spelling in spoiled)
    texts = [" ".join(spelling) for spelling in spoiled]
    for sign in ("Did you.", "Well it", "rained, we", "rained we"):
        assert 0 < sum(sign in text for text in texts) < len(texts)
