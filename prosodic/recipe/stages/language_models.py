"""Stage 4: the task's lexical model, and its posteriors on training data that it has not seen."""

from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import write_json
from prosodic.core.transcript import Transcript
from prosodic.models.store import save_arrays
from prosodic.recipe.stages.experiment import PRIORS, REFERENCE, Experiment
from prosodic.recipe.tasks.task import Priors, Task, Units

HELD_OUT = "held_out.npz"
_FOLDS = 4


def class_priors(task: Task, train: Transcript) -> Priors:
    classes = task.classes(train)
    labels = task.units(train, dict.fromkeys(classes, 0.0)).labels
    if len(np.unique(labels[labels >= 0])) < 2:
        raise InputError(
            f"this corpus has no labels for the task {task.name}", "See docs/tasks.md for what each needs."
        )
    counts = np.bincount(labels[labels >= 0], minlength=len(classes)) + 0.5
    return dict(zip(classes, (counts / counts.sum()).tolist(), strict=True))


def train_language_model(experiment: Experiment, order: int, out: Path) -> None:
    task, train = experiment.task, experiment.transcript("train", REFERENCE)
    units = task.units(train, class_priors(task, train))
    task.train_lm(units, order).save(out)
    write_json(out / PRIORS, units.priors)
    if task.posterior_feature and len(units.meetings) > 1:
        save_arrays(out / HELD_OUT, {"posteriors": _held_out_posteriors(task, units, order)}, {})


def _held_out_posteriors(task: Task, units: Units, order: int) -> Array:
    """A model is too sure of its own training text, and trees that saw that would trust it too much."""
    posteriors = np.empty((len(units.labels), len(units.classes)), dtype=np.float32)
    transcript, labelled = units.transcript, np.bincount(units.meeting, units.labels >= 0) > 0
    fold = np.cumsum(labelled) % min(_FOLDS, labelled.sum())
    for number in np.unique(fold):
        held = (fold == number)[transcript.recording_codes]
        rest = task.units(transcript.take(~held if (~held).any() else held), units.priors)
        decode = task.decoder(task.train_lm(rest, order), task.units(transcript.take(held), units.priors))
        posteriors[(fold == number)[units.meeting]] = decode(None)
    return posteriors
