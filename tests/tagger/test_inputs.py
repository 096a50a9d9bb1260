from collections import Counter

import numpy as np
import pytest
from helpers import conversation

from prosodic.core.dataset import Table
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.tagger.audio_head import AudioHead, Examples
from prosodic.tagger.inputs import CAUSAL, copy_columns, input_matrix
from prosodic.tagger.runtime import FAST, Tagger
from prosodic.tagger.train.degrade import degrade_times, degrade_words
from prosodic.tagger.train.roughen import roughen
from prosodic.tagger.windows import windows
from prosodic.tagger.words import piece_windows


def test_copies_are_found_within_a_speaker():
    words = Transcript.of(["we", "got", "uh", "we've", "got", "got"], speaker=list("aaaaab"))
    ahead, behind = np.split(np.array(copy_columns(words, 3)), 2)
    assert not ahead[:2].any() and not behind[:2].any()
    assert ahead[2:].tolist() == [[0.5, 1, 0, 0, 0, 0], [0.5, 0, 0, 0, 0, 0], [0, 0.5, 0, 0, 0, 0]]
    assert behind[2:].tolist() == [[0, 0, 0, 0.5, 1, 0], [0, 0, 0, 0.5, 0, 0], [0, 0, 0, 0, 0.5, 0]]


@pytest.mark.parametrize("length", [1, 15, 16, 17, 96, 97, 500])
def test_windows_answer_for_each_word_once(length):
    assert np.concatenate([rows[part] for rows, part in windows(np.arange(length), 128, 16)]).tolist() == [
        *range(length)
    ]


@pytest.mark.parametrize("seed", range(10))
def test_windows_of_pieces_fit_and_answer_for_each_word_once(seed):
    counts = np.random.default_rng(seed).integers(1, 7, 1 + 40 * seed)
    cut = list(piece_windows(counts, 64, 8))
    assert [row for _, answered in cut for row in range(answered.start, answered.stop)] == [*range(len(counts))]
    for read, answered in cut:
        assert counts[read].sum() <= 60 and read.start <= answered.start and answered.stop <= read.stop
        assert read.stop == len(counts) or counts[answered.stop : read.stop].sum() > 2


def test_causal_inputs_do_not_change_when_later_words_come():
    words = conversation(0, speakers=1)
    statistics = DurationStatistics.estimate(words)
    whole = input_matrix(words, CAUSAL, statistics)
    for count in (1, 7, 60):
        assert np.array_equal(input_matrix(words.take(slice(count)), CAUSAL, statistics)[:-1], whole[:count])


def test_a_windows_result_does_not_depend_on_its_batch():
    tagger, parts = Tagger.load(FAST), [conversation(seed, recording=str(seed)) for seed in range(9)]
    assert np.array_equal(tagger.logits(Transcript.concatenate(parts)), np.vstack(list(map(tagger.logits, parts))))


def test_degradation_spoils_the_evidence_and_keeps_the_labels():
    words, rng, seen = conversation(0), np.random.default_rng(0), Counter()
    for _ in range(200):
        spoiled, rows = degrade_words(words, rng, 1.0)
        spoiled = degrade_times(spoiled, rng, 1.0)
        assert (spoiled.labels["sentence"] == words.labels["sentence"][rows]).all()
        assert not (spoiled.end < spoiled.start).any()
        seen["dropped"] += len(rows) < len(words)
        seen["misheard"] += (spoiled.word != words.word[rows]).any()
        seen["merged"] += len(spoiled.streams) == 1
        seen["untimed"] += np.isnan(spoiled.start).all()
        seen["retimed"] += (np.abs(spoiled.end - words.end[rows]) > 0.01).any()
    assert len(seen) == 5 and all(15 < count < 150 for count in seen.values()), seen


def test_roughening_adds_only_fillers_and_repeats_with_their_labels():
    words = label_written(Transcript.of(("So we left, and it was late. " * 100).split()))
    rough, origin = roughen(words, np.random.default_rng(0))
    added, repeats = origin < 0, rough.labels["reparandum"] == "1"
    assert rough.word[~added].tolist() == words.word.tolist()
    assert rough.labels["sentence"][~added].tolist() == words.labels["sentence"].tolist()
    assert set(rough.word[added & ~repeats]) == {"uh", "um"} and set(rough.labels["sentence"][added]) == {"0"}
    assert repeats.any() and (rough.word[repeats] == rough.word[np.flatnonzero(repeats) + 1]).all()


def test_audio_head_weighs_only_what_helps():
    def examples(seed):
        rng = np.random.default_rng(seed)
        truth = rng.integers(2, size=2000)
        return Examples(
            Table(("cue", "noise"), rng.normal(size=(2000, 2)) + np.c_[truth, 0 * truth]), np.zeros(2000), truth
        )

    head = AudioHead.fit(examples(0), examples(1))
    assert head.columns["cue"][2] > 0.8 > 0.15 > abs(head.columns["noise"][2])
    assert head.shift(Table(("cue",), np.array([[np.nan]]))) == 0


def test_the_audio_heads_trees_learn_what_no_line_can():
    def examples(seed):
        values = np.random.default_rng(seed).normal(size=(600, 2))
        return Examples(Table(("a", "b"), values), np.zeros(600), (np.abs(values[:, 0]) > 0.67).astype(int))

    head, test = AudioHead.fit(examples(0), examples(1), with_trees=True), examples(2)
    assert np.mean((head.shift(test.features) > 0) == test.truth) > 0.97
