import numpy as np

from prosodic.core.dataset import Table
from prosodic.models.selection import search_subset, select_by_usage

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
