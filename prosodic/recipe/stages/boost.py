"""Stage 7: BoosTexter on each feature set, trained on reference words (TrREF) and on recognised ones (TrASR)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Integers
from prosodic.core.errors import InputError
from prosodic.core.files import write_text
from prosodic.features.columns import evidence_of
from prosodic.features.lexical import Grams
from prosodic.models.boostexter import BoosTexter, Examples
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.stages.combine import System, run_system
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.trees import load_trees, trees_path

FEATURE_SETS = ("lm+prosody", "lm+pause", "prosody", "pause", "lm")
_CURVE_POINTS = 100
_HELD_OUT_EVERY = 4


@dataclass(frozen=True)
class BoostSettings:
    max_rounds: int = 8000
    max_multiclass_rounds: int = 2000
    patience: int = 1200
    shrinkage: float = 0.5
    max_prosody_rows: int = 1_500_000

    def __post_init__(self) -> None:
        if not min(self.max_rounds, self.max_multiclass_rounds, self.max_prosody_rows) or not 0 < self.shrinkage <= 1:
            cause = "boosting needs at least one round and one row, and a shrinkage above 0 and up to 1"
            raise InputError(cause, "See conf/boost.conf.")


def boost_runs(experiment: Experiment) -> list[tuple[str, str]]:
    """The condition to train on and the feature set of every model, in the order that jobs share them out."""
    trainable = [name for name in experiment.conditions if experiment.has("dev", name)]
    return [(condition, features) for condition in trainable for features in FEATURE_SETS]


@dataclass(frozen=True)
class _Inputs:
    """What one model reads: word N-grams, prosodic features, or both."""

    grams: Callable[[Sample], Grams] | None
    names: Sequence[str]

    def __call__(self, sample: Sample) -> Examples:
        return Examples(self.grams(sample) if self.grams else None, sample.table(self.names) if self.names else None)


def boost(experiment: Experiment, runs: Sequence[tuple[str, str]], settings: BoostSettings, out: Path) -> None:
    grams: Callable[[Sample], Grams] = cache(lambda sample: experiment.task.grams(sample.units))
    sets_of = cache(lambda condition: training_sets(experiment, condition))
    for trained_on, features in runs:
        for view, conditions in conditions_by_view(experiment, trained_on).items():
            names = prosodic_features(features, load_trees(experiment, view))
            if (sets := sets_of(trained_on)) is None or names is None:
                continue
            inputs = _Inputs(grams if features.startswith("lm") else None, names)
            train, dev = sets if view == experiment.view(trained_on) else (sets[0], experiment.dev(view))
            model = _trained(inputs, train, dev, settings)
            path = trees_path(out if trained_on == REFERENCE else out / trained_on, view, features)
            model.save(path)
            write_text(path.with_suffix(".txt"), model.describe(200) + "\n")
            system = _system(model, trained_on, features, names, inputs)
            for condition in conditions:
                tests = experiment.tests(condition)
                if not names or tests[""].timed.any():
                    outputs = run_system(system, experiment.dev(condition) if trained_on == REFERENCE else dev, tests)
                    save_outcome(out, condition, system.name, features, outputs, **system.details)


def conditions_by_view(experiment: Experiment, trained_on: str) -> dict[str, list[str]]:
    """A model of the reference is tested on all words, once for each set of features. Others, on their own."""
    conditions = experiment.conditions if trained_on == REFERENCE else [trained_on]
    views = {condition: experiment.view(condition) for condition in conditions}
    return {view: [name for name in conditions if views[name] == view] for view in sorted(set(views.values()))}


def prosodic_features(features: str, trees: Mapping[str, TreeEnsemble]) -> Sequence[str] | None:
    """Those that the trees of the same name chose; None if there are no such trees."""
    prosodic = features.removeprefix("lm").removeprefix("+")
    return () if not prosodic else trees[prosodic].names if prosodic in trees else None


def training_labels(sample: Sample, uses_prosody: bool) -> Integers:
    """A recording without times would teach a prosodic model that missing values mean something."""
    return sample.timed_labels if uses_prosody else sample.units.labels


def most_rounds(classes: Sequence[str], settings: BoostSettings) -> int:
    return settings.max_rounds if len(classes) == 2 else settings.max_multiclass_rounds


def _trained(inputs: _Inputs, train: Sample, dev: Sample, settings: BoostSettings) -> BoosTexter:
    labels, dev_labels = (training_labels(sample, bool(inputs.names)) for sample in (train, dev))
    labels = labels if inputs.grams else thinned(labels, settings.max_prosody_rows, train.task.seed)
    schedule = most_rounds(train.units.classes, settings), settings.patience, settings.shrinkage
    return BoosTexter.train(inputs(train), labels, inputs(dev), dev_labels, train.units.classes, *schedule)


def thinned(labels: Integers, most: int, seed: int = 0) -> Integers:
    """All but `most` of the labelled rows, drawn at random, become unlabelled."""
    kept = labels.copy()
    kept[np.random.default_rng(seed).permutation(np.flatnonzero(labels >= 0))[most:]] = -1
    return kept


def training_sets(experiment: Experiment, condition: str) -> tuple[Sample, Sample] | None:
    """What to train on and what to stop on; None if a recogniser's output is too little to part."""
    if condition == REFERENCE:
        return experiment.sample("train", REFERENCE), experiment.timed_dev
    dev = experiment.sample("dev", condition)
    if experiment.has("train", condition):
        train = experiment.sample("train", condition)
        if len(train.units.transcript) >= len(dev.units.transcript):
            return train, dev
    # The recogniser was run on little but dev and test, so most of dev has to serve for training.
    meetings = np.arange(len(dev.units.meetings))
    held_out = meetings % _HELD_OUT_EVERY == 1
    return (dev.only(meetings[~held_out]), dev.only(meetings[held_out])) if held_out.any() else None


def _system(
    model: BoosTexter, trained_on: str, features: str, names: Sequence[str], examples: Callable[[Sample], Examples]
) -> System:
    rounds = np.unique(np.geomspace(1, len(model.dev_errors), _CURVE_POINTS).astype(int))
    details = {
        "evidence": evidence_of(names, words=features.startswith("lm")),
        "rounds": len(model.rules),
        "dev_curve": [[int(done), round(100 * float(model.dev_errors[done - 1]), 3)] for done in rounds],
    }
    name = "boost-trref" if trained_on == REFERENCE else "boost-trasr"
    return System(name, features, lambda sample: model.posteriors(examples(sample)), details)
