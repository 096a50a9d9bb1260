from dataclasses import replace

import numpy as np
import pytest
from helpers import conversation, spoken

from prosodic.core.dataset import WORD_PROSODY_COLUMNS, Dataset, Table
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, Ahead, chosen, group_of, in_groups
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.energy import ENERGY_NAMES
from prosodic.features.pitch import PITCH_NAMES
from prosodic.features.table import word_features
from prosodic.features.timing import with_usable_times

STATISTICS = DurationStatistics.estimate(conversation(99, words=600))


def features(words, **evidence):
    return word_features(Dataset(words, **evidence), STATISTICS)


def test_pauses_and_runs():
    table = features(Transcript.of(list("abcd"), [0, 1, 2.5, 3], [1, 2, 3, 4]))
    np.testing.assert_array_equal(table["pause.after.seconds"], [0, 0.5, 0, np.nan])
    np.testing.assert_array_equal(table["pause.before.seconds"], [np.nan, 0, 0.5, 0])
    np.testing.assert_array_equal(table["duration.run.seconds"], [1, 2, 0.5, 1.5])
    np.testing.assert_array_equal(table["duration.next_run.words"], [1, 2, 1, np.nan])


@pytest.mark.parametrize("seed", range(5))
def test_turn_features_against_brute_force(seed):
    words = conversation(seed)
    table, following = features(words), words.shifted(words.start, 1)
    for row in np.flatnonzero(np.isfinite(following)):
        other, end = words.take(words.speaker != words.speaker[row]), words.end[row]

        def talk(first, last, other=other):
            return (np.minimum(other.end, last) - np.maximum(other.start, first)).clip(0).sum()

        expected = {
            "turn.overlap.fraction": talk(words.start[row], end) / (end - words.start[row]),
            "turn.others_after.seconds": talk(end, following[row]),
            "turn.others_next.seconds": talk(end, end + 2),
            "turn.others_after.words": np.sum((other.start > words.start[row]) & (other.start < following[row])),
            "turn.others_next_onset.seconds": (other.start[other.start >= end] - end).min(initial=60),
            "turn.others_last_onset.seconds": (end - other.start[other.start < end]).min(initial=60),
        }
        assert {name: table[name][row] for name in expected} == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_features_ignore_labels_case_marks_and_interleaving(seed):
    words = conversation(seed)
    order = np.concatenate(words.labelled_sentences())
    marked = [w.upper() + "." * (end == "1") for w, end in zip(words.word, words.labels["sentence"], strict=True)]
    giveaway = replace(words, word=np.array(marked, dtype=object)).take(order)
    np.testing.assert_allclose(features(giveaway).values, features(replace(words, labels={})).values[order], atol=2e-4)


def test_undefined_stays_undefined():
    assert np.isnan(features(spoken().without_times()).values).all()


def test_times_that_were_not_measured():
    start, end = [0, 0, 0, 4, 5, 6], [3, 3, 3, 4, None, 7]
    words = with_usable_times(Transcript.of(list("abcdef"), start, end))
    np.testing.assert_array_equal(
        [words.start, words.end], [[0, np.nan, np.nan, 4, 5, 6], [np.nan, np.nan, 3, 5, 6, 7]]
    )


def test_rhyme_and_vowel_durations():
    phones = Transcript.of(
        ["S", "AH", "N", "D", "EY", "Z"], [0, 0.1, 0.3, 0.4, 0.5, 0.8], [0.1, 0.3, 0.4, 0.5, 0.8, 1.0]
    )
    statistics = replace(STATISTICS, phones={symbol: [0.1, 0.05] for symbol in phones.word})
    table = word_features(Dataset(Transcript.of(["sundays"], [0], [1]), phones=phones), statistics)
    found = [table[f"duration.{name}"][0] for name in ("last_vowel.seconds", "last_rhyme.seconds", "last_rhyme.z")]
    assert found == pytest.approx([0.3, 0.5, 3])
    assert [table[f"duration.{end}_syllable.seconds"][0] for end in ("first", "last")] == pytest.approx([0.4, 0.6])


@pytest.mark.parametrize("seed", range(3))
def test_only_rhythm_among_the_durations_depends_on_pauses(seed):
    words = conversation(seed, speakers=1)
    delay = np.cumsum(np.random.default_rng(seed).choice([0, 0, 0.3, 1], len(words)))
    slower = words.with_times(words.start + delay, words.end + delay)
    statistics = DurationStatistics.estimate(words, words)
    before, after = (word_features(Dataset(one, phones=one), statistics) for one in (words, slower))
    changed = [name for name in before.names if not np.allclose(before[name], after[name], atol=1e-3, equal_nan=True)]
    assert changed == in_groups(before.names, ["pause", "rhythm"]) and len(changed) == 3 + 15


def test_a_group_is_known_in_patterns_and_in_larger_units():
    names = ["duration.run.seconds", "duration.word.z", "duration.last_run.words", "duration.last_rhyme.z"]
    assert list(map(group_of, names)) == ["rhythm", "duration", "rhythm", "duration"]
    assert chosen(names, "duration", "") == chosen(names, "", "rhythm") == names[1::2]


def test_every_column_is_declared_and_looks_no_further_than_it_says():
    words = conversation(0, speakers=1)
    given = Table(WORD_PROSODY_COLUMNS, np.random.default_rng(0).random((len(words), 3)))
    statistics = DurationStatistics.estimate(words, words)

    def table(count):
        part = words.take(slice(count))
        return word_features(Dataset(part, phones=part, word_prosody=given.take(np.arange(count))), statistics)

    whole = table(len(words))
    assert {*whole.names, *PITCH_NAMES, *ENERGY_NAMES} == set(COLUMNS)
    for ahead, more in ((Ahead.NOTHING, 0), (Ahead.WORD, 1)):
        names = [name for name in whole.names if COLUMNS[name].ahead <= ahead and not COLUMNS[name].fitted]
        for count in (10, 33, 71):
            assert np.allclose(
                table(count + more).select(names).values[:count], whole.select(names).values[:count], equal_nan=True
            )
