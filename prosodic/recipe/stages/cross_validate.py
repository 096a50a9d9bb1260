"""Systems tested on every recording of a corpus in turn, where one test set is too small to go by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Integers, factorise
from prosodic.core.errors import InputError
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.formats.ark import Archive
from prosodic.recipe.corpora.splits import SPLITS
from prosodic.recipe.stages.combine import System, run_system, systems
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.trees import SelectionSettings, choose_features, grow_trees
from prosodic.recipe.tasks.task import Units
from prosodic.recipe.tasks.topic import TopicTask

GALLEY, SPEAKERS, RECORDINGS = "galley", "speakers", "recordings"  # the pools, as the tables name them
_FEWEST_FOLDS = 3  # for train, dev and test


class Fold(NamedTuple):
    train: Sample
    dev: Sample
    rest: Sample  # both together


def pooled_sample(experiment: Experiment, pool: str) -> Sample | None:
    """All three splits; for `GALLEY`, their meetings that Galley et al. segmented, with those topics."""
    task, parts = experiment.task, [experiment.transcript(split, REFERENCE) for split in SPLITS]
    if pool == GALLEY:
        task = TopicTask("topic-galley")
        task.seed = experiment.task.seed
        parts = [part.take(part.label(task.label) != UNLABELLED) for part in parts]
    words, archive = Transcript.concatenate(parts), Archive.union([experiment.archive(s, REFERENCE) for s in SPLITS])
    return Sample(task, task.units(words, experiment.priors), archive) if len(words) else None


def scored_units(pooled: Sample, pool: str) -> Units:
    """Errors go together by speaker, so where folds are of speakers, intervals and tests take each for a meeting."""
    words = pooled.units.transcript
    swapped = replace(words, recording=words.speaker, speaker=words.recording)
    return replace(pooled.units, transcript=swapped) if pool == SPEAKERS else pooled.units


def cross_validate(
    pooled: Sample,
    groups: Integers,
    folds: int,
    systems_of: Callable[[Fold], Iterable[tuple[System, Sample]]],
    pool: str,
    out: Path,
) -> None:
    """`groups` numbers the recordings. Each fold is tested once, with the next as dev and the others as train.

    `systems_of` gives each system with what to tune its decisions on.
    """
    decisions: dict[tuple[str, str], Integers] = defaultdict(lambda: np.zeros_like(pooled.units.labels))
    evidence = {}
    for number in range(folds):
        place = (groups - number) % folds
        test, *others = (pooled.only(np.flatnonzero(kept)) for kept in (place == 0, place > 1, place == 1, place > 0))
        for system, tuning in systems_of(Fold(*others)):
            key = system.name, system.features
            decisions[key][(place == 0)[pooled.units.meeting]] = run_system(system, tuning, {"": test})["decisions"]
            evidence[key] = system.details["evidence"]
    for key, found in decisions.items():
        save_outcome(out, REFERENCE, *key, {"decisions": found}, evidence=evidence[key], reference=pool)


def cross_validate_hmm(experiment: Experiment, folds: int, order: int, settings: SelectionSettings, out: Path) -> None:
    """Stages 4 to 6 in each fold. Folds are of speakers if each recording has one, and else of recordings."""
    pooled = pooled_sample(experiment, RECORDINGS)
    assert pooled
    words = pooled.units.transcript
    speakers = factorise(words.speaker[rows[0]] for rows in words.recordings.values())[0]
    by_speaker = len(words.streams) == len(words.recordings) and speakers.max() + 1 >= folds
    groups = speakers if by_speaker else np.arange(len(speakers))
    if not _FEWEST_FOLDS <= folds <= len(groups):
        raise InputError(f"cannot make {folds} folds", f"Give --folds from {_FEWEST_FOLDS} to {len(groups)}.")

    def systems_of(fold: Fold) -> Iterator[tuple[System, Sample]]:
        trees = {name: grow_trees(fold.train, names) for name, names in choose_features(*fold[:2], settings).items()}
        for system in systems(pooled.task.train_lm(fold.train.units, order), trees, fold.dev):
            yield system, fold.dev

    cross_validate(pooled, groups, folds, systems_of, SPEAKERS if by_speaker else RECORDINGS, out)
