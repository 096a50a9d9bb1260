from types import SimpleNamespace

import numpy as np

from prosodic.recipe.stages.boost import (
    BoostSettings,
    conditions_by_view,
    most_rounds,
    prosodic_features,
    thinned,
    training_labels,
    training_sets,
)


def test_thinning_keeps_a_fair_sample_of_the_labelled_rows():
    labels = np.repeat([0, -1, 1], 3000)
    kept = thinned(labels, 2000)
    assert (kept >= 0).sum() == 2000 and ((kept == labels) | (kept == -1)).all()
    assert 900 < (kept == 1).sum() < 1100
    assert thinned(labels, 6000).tolist() == labels.tolist()


def test_a_feature_set_reads_what_its_trees_chose():
    trees = {"pause": SimpleNamespace(names=("pause.after.seconds",))}
    assert prosodic_features("lm", trees) == ()
    assert prosodic_features("pause", trees) == prosodic_features("lm+pause", trees) == ("pause.after.seconds",)
    assert prosodic_features("lm+prosody", trees) is None


def test_only_the_references_models_are_tested_on_other_words():
    experiment = SimpleNamespace(
        conditions=["ref", "asr-a", "asr-b"], view=lambda name: name if name == "asr-b" else "ref"
    )
    assert conditions_by_view(experiment, "ref") == {"asr-b": ["asr-b"], "ref": ["ref", "asr-a"]}
    assert conditions_by_view(experiment, "asr-a") == {"ref": ["asr-a"]}


def test_untimed_recordings_teach_only_the_lexical_model():
    sample = SimpleNamespace(timed_labels=[1, -1], units=SimpleNamespace(labels=[1, 0]))
    assert (training_labels(sample, True), training_labels(sample, False)) == ([1, -1], [1, 0])


def test_more_classes_get_fewer_rounds():
    settings = BoostSettings(max_rounds=9, max_multiclass_rounds=4)
    assert (most_rounds("01", settings), most_rounds("abc", settings)) == (9, 4)


def test_a_recogniser_without_training_data_trains_on_most_of_dev():
    dev = SimpleNamespace(units=SimpleNamespace(meetings=range(6)), only=lambda meetings: meetings.tolist())
    experiment = SimpleNamespace(sample=lambda *_: dev, has=lambda *_: False)
    assert training_sets(experiment, "asr-a") == ([0, 2, 3, 4], [1, 5])
    dev.units.meetings = range(1)
    assert training_sets(experiment, "asr-a") is None
