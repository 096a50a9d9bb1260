"""A run's units and posteriors as a CSV, and an outside system's posteriors as a row of the tables."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np

from prosodic.core.arrays import Array, Floats, Probabilities
from prosodic.core.cells import inert_cell
from prosodic.core.errors import InputError
from prosodic.formats.word_csv import ABOUT, WordCsv
from prosodic.recipe.stages.experiment import OUTSIDE, Experiment, save_outcome
from prosodic.recipe.stages.score import outcomes
from prosodic.recipe.tasks.task import Units

_RESERVED = re.compile(r"hmm|boost.*|tagger|vendor|interpolation|posterior-feature|timeout|cohesion|texttiling")
# The other tasks tune a rule on dev, or classify a system's own sentences too.
_BY_POSTERIORS_ALONE = ("sentence", "disfluency")


def unit_words(units: Units) -> list[str]:
    words = units.transcript.word
    return words.tolist() if units.members is None else [" ".join(words[rows]) for rows in units.members]


def export(experiment: Experiment, condition: str, splits: Sequence[str], file: IO[str]) -> None:
    """Only the test set has posteriors."""
    experiment.require(condition, splits)
    systems = dict(_posteriors(experiment, condition)) if "test" in splits else {}
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*ABOUT, *systems])
    for split in splits:
        units = experiment.sample(split, condition).units
        words, last = units.transcript, units.last
        first = last if units.members is None else [rows[0] for rows in units.members]
        columns = [
            [condition] * len(last),
            [split] * len(last),
            map(inert_cell, words.recording[last]),
            map(inert_cell, words.speaker[last]),
            _cells(words.start[first], "%.3f"),
            _cells(words.end[last], "%.3f"),
            map(inert_cell, unit_words(units)),
            np.array([*map(inert_cell, units.classes), ""], dtype=object)[units.labels],
            *(_cells(values, "%.6g") if split == "test" else [""] * len(last) for values in systems.values()),
        ]
        writer.writerows(zip(*columns, strict=True))


def _cells(values: Floats, template: str) -> list[str]:
    return [template % value if value == value else "" for value in values.tolist()]


def _posteriors(experiment: Experiment, condition: str) -> Iterator[tuple[str, Array]]:
    classes = tuple(experiment.priors)
    for outputs, row in outcomes(experiment, experiment.system_folders()):
        if row["condition"] == condition and "reference" not in row:
            name = f"{row['system']}:{row['features']}"
            if "finished" in outputs:
                from prosodic.recipe.tasks.endpoint import ASKED_AT

                yield from zip((f"{name}:{seconds}" for seconds in ASKED_AT), outputs["finished"].T, strict=True)
            elif "posteriors" in outputs:
                columns = _column_names(name, classes)
                yield from zip(columns, outputs["posteriors"].T[-len(columns) :], strict=True)


def _column_names(name: str, classes: Sequence[str]) -> list[str]:
    """Of two classes, only the event has a column."""
    return [name] if len(classes) == 2 else [f"{name}:{label}" for label in classes]


def add_system(experiment: Experiment, condition: str, path: Path, name: str) -> None:
    """`name` is the system's, and that of its column."""
    task = experiment.task
    if task.name not in _BY_POSTERIORS_ALONE:
        raise InputError(f"{task.name} takes no outside system", f"These tasks do: {', '.join(_BY_POSTERIORS_ALONE)}.")
    if _RESERVED.fullmatch(name) or not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"a system cannot be named {name!r}", "Use a new name, of letters, digits, - and _.")
    experiment.require(condition, ["test"])
    units, rows = experiment.sample("test", condition).units, WordCsv.read(path, condition, condition)
    columns = _column_names(name, units.classes)
    if missing := [column for column in columns if column not in rows.header]:
        raise InputError(f"there is no column {missing[0]!r}", "Name it after the system.", path=path, line=1)
    posteriors = _normalised(rows.table(columns, units.transcript.streams, unit_words(units)).values, path)
    answers = task.answers(units, posteriors, {})
    details = {"evidence": ["its own"], "outside": experiment.test_digest(condition)}
    save_outcome(experiment.folder / OUTSIDE, condition, name, "unknown", answers, **details)


def _normalised(values: Floats, path: Path) -> Probabilities:
    whole = np.column_stack([1 - values, values]) if values.shape[1] == 1 else values
    if not ((whole >= 0) & (whole <= 1)).all() or not whole.sum(axis=1).all():
        raise InputError("some posteriors are missing, or not from 0 to 1", "Give one for every test row.", path=path)
    posteriors: Probabilities = whole / whole.sum(axis=1, keepdims=True)
    return posteriors
