from dataclasses import replace

import numpy as np
import pytest
from helpers import conversation, spoken
from nltk.metrics import edit_distance, pk, windowdiff
from scipy.stats import permutation_test

from prosodic.core.transcript import Transcript
from prosodic.scoring.metrics import calibration_error, classification_metrics, detection_metrics, dser, window_metrics
from prosodic.scoring.significance import confidence_interval, paired_p_value
from prosodic.scoring.transfer import reference_speakers, transfer_labels


def test_equation_2_and_its_relatives():
    truth, guess = np.array([0, 0, 1, 0, 1, 0, 0, 0, 1, 1]), np.array([0, 1, 1, 0, 0, 0, 0, 0, 0, 1])
    found = classification_metrics(truth, guess) | detection_metrics(truth, guess)
    expected = {"misses": 2, "insertions": 1, "error": 30, "chance": 40, "reduction": 25, "recall": 50, "nist": 75}
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("seed", range(10))
def test_segment_metrics_against_sets_and_nltk(seed):
    rng = np.random.default_rng(seed)
    truth = (rng.random(80) < 0.15).astype(int)
    guess = np.where(rng.random(80) < 0.1, 1 - truth, truth)
    last = np.arange(80) == 79
    true, found = (
        set(zip([-1, *e], e, strict=False)) for e in (np.flatnonzero(side | last) for side in (truth, guess))
    )
    assert dser(truth, guess, last) == pytest.approx(100 * len(true - found) / len(true), abs=1e-3)
    strings, width = ["".join(map(str, side)) for side in (truth, guess)], round(80 / (2 * (truth.sum() + 1)))
    ours = window_metrics(truth, guess)
    assert (ours["pk"], ours["windowdiff"]) == pytest.approx((pk(*strings, width), windowdiff(*strings, width)))
    assert window_metrics(truth, 0 * guess)["tdt"] == pytest.approx(0.3)


def test_calibration_error():
    assert calibration_error(np.array([1, 0, 0, 0]), np.full(4, 0.25)) == 0
    assert calibration_error(np.array([1, 0, 0, 0]), np.full(4, 0.75)) == 0.5


@pytest.mark.parametrize("meetings", [8, 30])
def test_paired_test_agrees_with_scipy(meetings):
    first, second = np.random.default_rng(meetings).poisson([[20], [22]], (2, meetings))
    oracle = permutation_test((first - second,), np.sum, permutation_type="samples", random_state=0)
    assert paired_p_value(first, second) == pytest.approx(oracle.pvalue, abs=0.02)
    assert paired_p_value(first, first) == 1


def test_intervals_cover_the_true_rate():
    rng = np.random.default_rng(0)
    intervals = [confidence_interval(rng.binomial(500, 0.1, 20), np.full(20, 500)) for _ in range(40)]
    assert 33 <= sum(low < 0.1 < high for low, high in intervals) <= 40


@pytest.mark.parametrize("timed", [True, False])
def test_boundaries_survive_substitution_and_deletion(timed):
    reference = spoken("we can go|.3 that is it|.3 uh fine by me|0")
    heard = replace(
        reference,
        labels={},
        word=np.array(["we", "can", "no", "that", "is", "it", "uh", "fine", "by", "me"], dtype=object),
    )
    heard = heard.take(heard.word != "it")
    transfer = transfer_labels(reference if timed else reference.without_times(), heard)
    assert "".join(transfer.transcript.labels["sentence"]) == "001010001"
    assert (transfer.word_errors, transfer.reference_words) == (2, 10)


def test_words_far_apart_are_not_paired():
    reference = Transcript.concatenate([spoken("yeah|1"), spoken("yeah we go|1", start=60)])
    heard = replace(reference, labels={}).take(np.array([1, 2, 3]))
    assert transfer_labels(reference, heard).transcript.labels["sentence"].tolist() == ["0", "0", "1"]


@pytest.mark.parametrize("seed", range(5))
def test_word_errors_are_the_edit_distance(seed):
    reference, heard = (conversation(s, 40, 1).without_times() for s in (seed, seed + 9))
    assert transfer_labels(reference, heard).word_errors == edit_distance(list(reference.word), list(heard.word))


def test_channels_are_matched_to_speakers():
    reference = conversation(0, words=300)
    heard = replace(reference, speaker=np.array([{"a": "c2", "b": "c0", "c": "c1"}[s] for s in reference.speaker]))
    assert reference_speakers(reference, heard) == {("m", "c2"): "a", ("m", "c0"): "b", ("m", "c1"): "c"}
