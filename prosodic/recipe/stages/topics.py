"""Stage 8 for topics: the cohesion model and TextTiling; and all systems cross-validated on a second reference."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.features.columns import TIMES, evidence_of
from prosodic.formats.datadir import read_datadir
from prosodic.models.cohesion import CohesionModel, text_tiling
from prosodic.recipe.stages.combine import System, run_system, systems
from prosodic.recipe.stages.cross_validate import GALLEY, Fold, cross_validate, pooled_sample
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.trees import SelectionSettings, choose_features, grow_trees
from prosodic.recipe.tasks.task import Units
from prosodic.recipe.tasks.topic import TASK, cue_table

_FOLDS = 6
_cues = cache(cue_table)
_tiling = cache(text_tiling)


def _tiles(sample: Sample) -> Array:
    words = list(map(tuple, sample.units.words()))
    depth = np.concatenate([_tiling(tuple(words[index] for index in members)) for members in sample.units.meetings])
    return np.column_stack([1 - depth, depth])


def _systems(model: CohesionModel, sample: Sample) -> Iterator[System]:
    yield System("texttiling", "lm", _tiles, {"evidence": evidence_of([])})
    is_timed = sample.timed.any()
    evidence = [kind for kind in evidence_of(model.columns) if is_timed or kind != TIMES]
    features = "lm+prosody" if is_timed else "lm"
    yield System("cohesion", features, lambda s: model.posteriors(_cues(s.units)), {"evidence": evidence})


def read_topic_units(folders: Sequence[Path]) -> Units:
    words = Transcript.concatenate(read_datadir(folder).transcript for folder in folders)
    units = TASK.units(words, dict.fromkeys(TASK.classes(words), 0.5))
    if not (units.labels == 1).any():
        raise InputError("no topic changes", "Give data with labels.topic.", path=folders[0])
    return units


def train_cohesion(train: Units, dev: Units, out: Path) -> CohesionModel:
    model = CohesionModel.train(_cues(train), train.labels)
    rule = TASK.tune(dev, model.posteriors(_cues(dev)))[1]
    model.save(out, rule)
    return model


def tag_topics(experiment: Experiment, out: Path) -> None:
    model = train_cohesion(experiment.sample("train", REFERENCE).units, experiment.sample("dev", REFERENCE).units, out)
    for condition in experiment.conditions:
        for system in _systems(model, experiment.sample("test", condition)):
            outputs = run_system(system, experiment.dev(condition), experiment.tests(condition))
            save_outcome(out, condition, system.name, system.features, outputs, **system.details)
    if (pooled := pooled_sample(experiment, GALLEY)) and len(pooled.units.meetings) >= _FOLDS:
        cross_validate(pooled, np.arange(len(pooled.units.meetings)), _FOLDS, _fold_systems, GALLEY, out)


def _fold_systems(fold: Fold) -> Iterator[tuple[System, Sample]]:
    """The small models need no dev set of their own, so they train and tune on both."""
    names = choose_features(fold.train, fold.dev, SelectionSettings(subset_search=False))["prosody"]
    lm, trees = fold.train.task.train_lm(fold.train.units, 1), {"prosody": grow_trees(fold.train, names)}
    yield from ((system, fold.dev) for system in systems(lm, trees, fold.dev) if system.name == "hmm")
    small = _systems(CohesionModel.train(_cues(fold.rest.units), fold.rest.units.labels), fold.rest)
    yield from ((system, fold.rest) for system in small)
