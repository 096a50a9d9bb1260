"""Stage 7: BoosTexter on each feature set, trained on reference words (TrREF) and on recognised ones (TrASR)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import write_text
from prosodic.core.transcript import Array
from prosodic.features.lexical import Grams
from prosodic.features.table import evidence_of
from prosodic.models.boostexter import BoosTexter, Examples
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


def boost(experiment: Experiment, runs: Sequence[tuple[str, str]], settings: BoostSettings, out: Path) -> None:
    grams: Callable[[Sample], Grams] = cache(lambda sample: experiment.task.grams(sample.units))
    training_sets = cache(lambda condition: _training_sets(experiment, condition))
    for trained_on, features in runs:
        conditions = experiment.conditions if trained_on == REFERENCE else [trained_on]
        for view in sorted({experiment.view(condition) for condition in conditions}):
            trees, parts = load_trees(experiment, view), features.split("+")
            if (sets := training_sets(trained_on)) is None or parts[-1] not in {"lm", *trees}:
                continue
            names = trees[parts[-1]].names if parts[-1] in trees else ()

            def examples(sample: Sample, names: Sequence[str] = names, lexical: bool = "lm" in parts) -> Examples:
                return Examples(grams(sample) if lexical else None, sample.table(names) if names else None)

            train, dev = sets if view == experiment.view(trained_on) else (sets[0], experiment.dev(view))
            labels, dev_labels = (s.timed_labels if names else s.units.labels for s in (train, dev))
            labels = labels if "lm" in parts else thinned(labels, settings.max_prosody_rows)
            rounds = settings.max_rounds if len(train.units.classes) == 2 else settings.max_multiclass_rounds
            schedule = rounds, settings.patience, settings.shrinkage
            model = BoosTexter.train(examples(train), labels, examples(dev), dev_labels, train.units.classes, *schedule)
            path = trees_path(out if trained_on == REFERENCE else out / trained_on, view, features)
            model.save(path)
            write_text(path.with_suffix(".txt"), model.describe(200) + "\n")
            system = _system(model, trained_on, features, names, examples)
            for condition in (name for name in conditions if experiment.view(name) == view):
                tests = experiment.tests(condition)
                if not names or tests[""].timed.any():
                    outputs = run_system(system, experiment.dev(condition) if trained_on == REFERENCE else dev, tests)
                    save_outcome(out, condition, system.name, features, outputs, **system.details)


def thinned(labels: Array, most: int) -> Array:
    """All but `most` of the labelled rows, drawn at random, become unlabelled."""
    kept = labels.copy()
    kept[np.random.default_rng(0).permutation(np.flatnonzero(labels >= 0))[most:]] = -1
    return kept


def _training_sets(experiment: Experiment, condition: str) -> tuple[Sample, Sample] | None:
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
