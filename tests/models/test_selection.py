from itertools import combinations

import numpy as np
import pytest

from prosodic.core.dataset import Table
from prosodic.models.selection import beam_search, search_subset, select_by_usage

CLASSES = ("no", "yes")


def synthetic(seed, shifts):
    rng = np.random.default_rng(seed)
    labels = (rng.random(4000) < 0.3).astype(int)
    values = rng.normal(size=(4000, len(shifts))) + labels[:, None] * np.array(list(shifts.values()))
    return Table(tuple(shifts), values.astype(np.float32)), labels


def test_usage_keeps_pauses_each_defined_group_and_the_best_variants():
    shifts = {"pause.after.raw": 1, "pause.before.raw": 0.3, "energy.mean.raw": 0, "pitch.mean.raw": np.nan}
    shifts |= {"duration.word.raw": 0, "duration.word.z": 1.5, "duration.rhyme.raw": 0, "duration.rhyme.z": 1}
    kept = select_by_usage(*synthetic(0, shifts), CLASSES, keep=5)
    assert kept == ("pause.after.raw", "pause.before.raw", "energy.mean.raw", "duration.word.z", "duration.rhyme.z")


def test_search_drops_a_feature_that_misleads_on_dev():
    train, dev = synthetic(0, {"good": 2, "fickle": 1.5, "fair": 1}), synthetic(1, {"good": 2, "fickle": 0, "fair": 1})
    assert search_subset(*train, *dev, CLASSES) == ("good", "fair")
    assert search_subset(*train, dev[0], np.full(4000, -1), CLASSES) == train[0].names


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_agrees_with_trying_every_subset(seed):
    rng, items = np.random.default_rng(seed), "abcde"
    subsets = [frozenset(chosen) for size in range(6) for chosen in combinations(items, size)]
    losses = {subset: 10 * abs(len(subset) - 3) + rng.random() for subset in subsets}
    assert beam_search(items, losses.get, 10) == min(subsets, key=losses.get)


def test_a_beam_finds_a_pair_that_one_step_at_a_time_misses():
    losses = {"": 9, "a": 5, "b": 6, "c": 7, "ab": 8, "ac": 8, "bc": 1, "abc": 9}
    found = [beam_search("abc", lambda subset: losses["".join(sorted(subset))], width) for width in (1, 2)]
    assert found == [{"a"}, {"b", "c"}]
