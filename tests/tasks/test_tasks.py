import itertools
from dataclasses import replace

import numpy as np
import pytest
from helpers import conversation, spoken

from prosodic.core.labels import CLASSES
from prosodic.core.transcript import Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import word_features
from prosodic.features.topic import talk_stretches
from prosodic.formats.datadir import read_datadir
from prosodic.formats.nbest import Entry
from prosodic.models.acts import ActModel
from prosodic.models.cohesion import pick_peaks
from prosodic.recipe.stages.frames import stored_frames
from prosodic.recipe.tasks.disfluency import reparanda
from prosodic.recipe.tasks.nbest_lists import Lists
from prosodic.recipe.tasks.registry import find_task
from prosodic.recipe.tasks.topic import cue_table

BINARY = {"0": 0.9, "1": 0.1}


def test_overlap_labels_the_gap_before_the_onset():
    first = Transcript.of(list("abcd"), [0, 1, 2, 6], [1, 2, 3, 7], "x")
    words = Transcript.concatenate([first, Transcript.of(["yeah"], [2.5], [2.8], "y")])
    assert find_task("overlap").units(words, BINARY).labels.tolist() == [0, 1, -1, -1, -1]


def test_overlap_sees_neither_the_future_nor_the_other_speaker(mini):
    task, whole = find_task("overlap"), read_datadir(mini / "data/test_ref").only({"test1"})
    statistics = DurationStatistics.load(mini / "exp/durations/durations.json")
    rows = next(iter(whole.transcript.streams.values()))[:30]
    frames = stored_frames(mini / "exp/frames/test_ref/frames.scp")
    full, cut = (word_features(data, statistics, frames) for data in (whole, whole.take(rows)))
    names = [name for name in task.word_columns(full.names) if not name.startswith("energy")]  # scaled by speaker
    assert len(names) > 40
    np.testing.assert_allclose(full.select(names).values[rows], cut.select(names).values, rtol=1e-4)
    lm = task.train_lm(units := task.units(whole.transcript, BINARY), 3)
    early = task.decoder(lm, task.units(whole.transcript.take(rows), BINARY))(None)
    np.testing.assert_allclose(task.decoder(lm, units)(None)[rows], early, rtol=1e-6)


def test_reparandum_runs_back_to_the_restart():
    words = Transcript.of(["i", "want", "the", "red", "uh", "the", "blue", "one"])
    events = np.array([0, 0, 0, CLASSES["disfluency"].index("repair"), 2, 0, 0, 1])
    assert words.word[reparanda(words, events)].tolist() == ["the", "red"]


def test_dialog_grammar_against_enumeration():
    sentences = [["is", "it"], ["yes"], ["it", "is"], ["is", "it"], ["yes"], ["yes"]]
    model = ActModel.train(sentences, np.array([0, 1, 2, 0, 1, 2]), np.array([1, 1, 0, 0, 1, 0], dtype=bool), 3, 2)
    changed, lexical = np.array([True, False, True, True]), model.log_likelihoods(sentences[:4])
    initial, expected = np.log(np.exp(model.log_transitions).mean(axis=0)), np.zeros((4, 3))
    for acts in map(np.array, itertools.product(range(3), repeat=4)):
        states = acts + 3 * changed
        score = (
            initial[states[0]] + model.log_transitions[states[:-1], states[1:]].sum() + lexical[range(4), acts].sum()
        )
        expected[range(4), acts] += np.exp(score)
    found = model.decoder(sentences[:4], changed, [np.arange(4)])(None)
    np.testing.assert_allclose(found, expected / expected.sum(axis=1, keepdims=True))


def test_topic_units_owe_nothing_to_sentence_labels():
    words = conversation(0)
    first, second = (talk_stretches(t) for t in (words, replace(words, labels={})))
    assert [rows.tolist() for rows in first] == [rows.tolist() for rows in second]


def test_cohesion_and_the_topic_hmm_find_a_change_of_vocabulary():
    task, themes = find_task("topic"), ["garden fence hedge|1 ", "server backup laptop|1 "]
    words = spoken("".join(themes[part % 2] * 60 for part in range(8)))
    words = words.with_labels({"topic": [str(row // 180) for row in range(len(words))]})
    units = task.units(words, BINARY)
    assert np.flatnonzero(units.labels == 1).tolist() == list(range(59, 479, 60))
    assert cue_table(units)["lm.cohesion60.z"][10:110].argmin() + 10 == 59
    posteriors = task.decoder(task.train_lm(units, 1), units)(None)
    assert task.decide(units, posteriors, task.tune(units, posteriors)[1]).tolist() == units.labels.clip(0).tolist()


def test_peaks_keep_their_distance():
    probability = np.zeros(100)
    probability[[10, 12, 25, 60, 90]] = 0.4, 0.5, 0.8, 0.7, 0.1
    assert np.flatnonzero(pick_peaks(probability, np.arange(100), 0.3, 20)).tolist() == [12, 60]


def test_rescoring_counts_errors_by_segment():
    reference = Transcript.concatenate([spoken("we go|5 you stay|0"), spoken("unheard", recording="other")])
    texts = [
        ("a", (0, 1), 1, "we no"),
        ("a", (0, 1), 2, "we go"),
        ("b", (5, 7), 1, "you stay here"),
        ("b", (5, 7), 2, ""),
    ]
    lists = Lists.of([Entry("A-call", *head, 0, 0, Transcript.of(text.split())) for *head, text in texts], reference)
    assert lists.errors.tolist() == [[0, 0, 1], [0, 0, 0], [0, 1, 0], [2, 0, 0]]
    oracle = find_task("rescore").score({}, lists.outputs(lists.best(-lists.errors.sum(axis=1))))
    assert oracle.row["wer"] == pytest.approx(25)  # the recording with no list is left out


def test_duration_statistics_come_from_train(mini):
    train = read_datadir(mini / "data/train_ref")
    stored = DurationStatistics.load(mini / "exp/durations/durations.json")
    assert stored == DurationStatistics.estimate(train.transcript, train.phones)
