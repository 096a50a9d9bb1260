"""Punctuation made worse in the ways that recognisers get it wrong, to train the weighing of marks."""

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Mask, Strings, map_distinct
from prosodic.languages.marks import split_mark

_HABIT = 0.4  # the chance of each


def left_bare(spelling: Strings, rng: Generator) -> Strings:
    """With no marks or capitals in some stretches, as Whisper leaves them."""
    plain = map_distinct(lambda word: split_mark(word).core.lower(), spelling)
    return np.where(_stretches(len(spelling), 150, rng), plain, spelling)


def with_bad_habits(spelling: Strings, is_lower: Mask, rng: Generator) -> Strings:
    """Perhaps without question marks, perhaps without commas, and perhaps with sentences that run on.

    `is_lower` says which words have no capital unless they begin a sentence.
    """
    never_asks, has_no_commas, runs_on = rng.random(3) < _HABIT
    if never_asks:
        spelling = map_distinct(lambda word: word.replace("?", "."), spelling)
    if runs_on:
        spelling = _run_on(spelling, is_lower, rng)
    if has_no_commas:
        spelling = map_distinct(lambda word: word.removesuffix(",") or word, spelling)
    return spelling


def _run_on(spelling: Strings, is_lower: Mask, rng: Generator) -> Strings:
    """In some stretches, most full stops become commas."""
    is_drawn = _stretches(len(spelling), 300, rng) & (rng.random(len(spelling)) < rng.uniform(0.5, 1))
    joined = is_drawn & map_distinct(lambda word: split_mark(word)[1:] == (".", ""), spelling, bool)
    spelling = np.where(joined, map_distinct(lambda word: word[:-1] + ",", spelling), spelling)
    return np.where(np.roll(joined, 1) & is_lower, map_distinct(str.lower, spelling), spelling)


def _stretches(count: int, mean_length: int, rng: Generator) -> Mask:
    """Every other stretch of the words."""
    chosen: Mask = np.cumsum(rng.random(count) < 1 / mean_length) % 2 == 1
    return chosen
