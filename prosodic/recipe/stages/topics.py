"""Stage 8 for topics: the cohesion model and TextTiling; and all systems cross-validated on a second reference."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.features.columns import evidence_of
from prosodic.formats.ark import Archive
from prosodic.formats.datadir import read_datadir
from prosodic.models.cohesion import CohesionModel, text_tiling
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.stages.combine import System, run_system, systems
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.trees import SelectionSettings, choose_features
from prosodic.recipe.tasks.task import Arrays, Units
from prosodic.recipe.tasks.topic import TASK, TopicTask, cue_table

GALLEY = "topic-galley"
_FOLDS = 6
_cues: Callable[[Sample], Table] = cache(lambda sample: cue_table(sample.units))
_tiling = cache(text_tiling)


def _tiles(sample: Sample) -> Array:
    words = list(map(tuple, sample.units.words()))
    depth = np.concatenate([_tiling(tuple(words[index] for index in members)) for members in sample.units.meetings])
    return np.column_stack([1 - depth, depth])


def _systems(model: CohesionModel) -> Iterator[System]:
    yield System("texttiling", "lm", _tiles, {"evidence": evidence_of([])})
    yield System(
        "cohesion", "lm+prosody", lambda s: model.posteriors(_cues(s)), {"evidence": evidence_of(model.columns)}
    )


def read_topic_units(folders: Sequence[Path]) -> Units:
    words = Transcript.concatenate(read_datadir(folder).transcript for folder in folders)
    units = TASK.units(words, dict.fromkeys(TASK.classes(words), 0.5))
    if not (units.labels == 1).any():
        raise InputError("no topic changes", "Give data with labels.topic.", path=folders[0])
    return units


def train_cohesion(train: Units, dev: Units, out: Path) -> CohesionModel:
    model = CohesionModel.train(cue_table(train), train.labels)
    rule = TASK.tune(dev, model.posteriors(cue_table(dev)))[1]
    model.save(out, rule)
    return model


def tag_topics(experiment: Experiment, out: Path) -> None:
    model = train_cohesion(experiment.sample("train", REFERENCE).units, experiment.sample("dev", REFERENCE).units, out)
    for condition in experiment.conditions:
        for system in _systems(model):
            outputs = run_system(system, experiment.dev(condition), experiment.tests(condition))
            save_outcome(out, condition, system.name, system.features, outputs, **system.details)
    if (pooled := galley_sample(experiment)) and len(pooled.units.meetings) >= _FOLDS:
        _cross_validate(pooled, out)


def galley_sample(experiment: Experiment) -> Sample | None:
    """The meetings of every split that Galley et al. segmented."""
    splits, task = ("train", "dev", "test"), TopicTask(GALLEY)
    task.seed = experiment.task.seed
    whole = [experiment.transcript(split, REFERENCE) for split in splits]
    pooled = Transcript.concatenate(part.take(part.label(GALLEY) != UNLABELLED) for part in whole)
    archive = Archive.union([experiment.archive(split, REFERENCE) for split in splits])
    return Sample(task, task.units(pooled, experiment.priors), archive) if len(pooled) else None


def _cross_validate(pooled: Sample, out: Path) -> None:
    """Each fold is tested once. The next fold is the HMM's dev set; the small models tune on all the other folds."""
    meetings, classes = np.arange(len(pooled.units.meetings)), pooled.units.classes
    outputs: dict[tuple[str, str], Arrays] = defaultdict(lambda: {"decisions": np.zeros_like(pooled.units.labels)})
    evidence = {}
    for number in range(_FOLDS):
        place = (meetings - number) % _FOLDS
        test, dev, train, rest = (
            pooled.only(meetings[kept]) for kept in (place == 0, place == 1, place > 1, place > 0)
        )
        names = choose_features(train, dev, SelectionSettings(subset_search=False))["prosody"]
        trees = {"prosody": TreeEnsemble.train(train.table(names), train.timed_labels, classes, seed=train.task.seed)}
        hmm = [system for system in systems(pooled.task.train_lm(train.units, 1), trees, dev) if system.name == "hmm"]
        small = _systems(CohesionModel.train(_cues(rest), rest.units.labels))
        for system, tuning in [*((system, dev) for system in hmm), *((system, rest) for system in small)]:
            decisions = run_system(system, tuning, {"": test})["decisions"]
            outputs[system.name, system.features]["decisions"][(place == 0)[pooled.units.meeting]] = decisions
            evidence[system.name, system.features] = system.details["evidence"]
    for key, found in outputs.items():
        save_outcome(out, REFERENCE, *key, found, evidence=evidence[key], reference="galley")
