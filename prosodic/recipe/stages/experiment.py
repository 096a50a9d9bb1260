"""One task in one work directory: where its data, features, models and outputs are."""

import hashlib
import warnings
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_json
from prosodic.core.transcript import Transcript
from prosodic.formats.ark import Archive
from prosodic.formats.datadir import read_datadir
from prosodic.models.store import save_arrays
from prosodic.recipe.jobs.stamps import is_made_from
from prosodic.recipe.tasks.registry import find_task
from prosodic.recipe.tasks.task import Arrays, Priors, Task, Units

REFERENCE = "ref"
PRIORS = "priors.json"
OUTCOMES = "outcomes"
OUTSIDE = "outside"  # the folder of systems that a user has added


@dataclass(frozen=True, eq=False)
class Sample:
    """The units of one data directory, with their features on demand."""

    task: Task
    units: Units
    archive: Archive

    @cached_property
    def timed(self) -> Array:
        """Whether each unit is in a recording with times for most words."""
        return self.units.transcript.timed[self.units.last]

    @property
    def word_columns(self) -> list[str]:
        return self.task.word_columns(self.archive.names) if self.timed.any() else []

    @property
    def timed_labels(self) -> Array:
        return np.where(self.timed, self.units.labels, -1)

    def table(self, names: Sequence[str] | None = None) -> Table:
        if names is not None and self.units.members is None:
            return self.archive.word_table(self.units.transcript, names)
        return self._whole_table if names is None else self._whole_table.select(names)

    @cached_property
    def _whole_table(self) -> Table:
        return self.task.unit_table(self.units, self.archive.word_table(self.units.transcript, self.word_columns))

    def only(self, meetings: Array) -> "Sample":
        """The recordings with these numbers."""
        transcript = self.units.transcript
        kept = transcript.take(np.isin(transcript.recording_codes, meetings))
        return Sample(self.task, self.task.units(kept, self.units.priors), self.archive)


class Experiment:
    def __init__(self, work: Path, task: str, seed: int = 0) -> None:
        self.work, self.task, self.folder = work, copy(find_task(task)), work / "exp" / task
        self.task.seed = seed
        self.durations = work / "exp" / "durations" / "durations.json"
        self.transcript, self.sample, self.tests = cache(self._transcript), cache(self._sample), cache(self._tests)

    def data(self, split: str, condition: str) -> Path:
        return self.work / "data" / f"{split}_{condition}"

    def has(self, split: str, condition: str) -> bool:
        return (self.data(split, condition) / "utt2spk").exists()

    def require(self, condition: str, splits: Sequence[str]) -> None:
        if missing := [split for split in splits if not self.has(split, condition)]:
            remedy = f"Run stage 1, or name another condition: {', '.join(self.conditions)}."
            raise InputError("there is no such data", remedy, path=self.data(missing[0], condition))

    def protect(self, output: Path) -> None:
        if output.exists() and any(output.resolve().is_relative_to((self.work / n).resolve()) for n in ("data", "exp")):
            raise InputError("this file belongs to the run", "Name another output.", path=output)

    def system_folders(self) -> list[Path]:
        """Those that were made from the data, features and models that the run has now."""
        features = [self.work / "exp" / "features" / f"{split}_{REFERENCE}" for split in ("train", "dev", "test")]
        current = [self.folder / OUTSIDE]
        for name, models in {"hmm": ["lm", "trees"], "boost": ["trees"], "tagged": []}.items():
            inputs = [*features, self.data("test", REFERENCE), *(self.folder / model for model in models)]
            if (self.folder / name).is_dir() and is_made_from(self.folder / name, inputs):
                current.append(self.folder / name)
            elif (self.folder / name).is_dir():
                warnings.warn(f"{self.folder / name} is out of date, and is left out", stacklevel=1)
        return current

    def test_digest(self, condition: str) -> str:
        """Ties an outside system's answers to the words that they were given for."""
        return hashlib.sha256(" ".join(self.transcript("test", condition).word).encode()).hexdigest()

    @cached_property
    def conditions(self) -> list[str]:
        names = sorted(path.name.removeprefix("test_") for path in (self.work / "data").glob("test_asr-*"))
        return [REFERENCE, *(name for name in names if self.has("test", name))]

    @cached_property
    def priors(self) -> Priors:
        if not (self.folder / "lm" / PRIORS).exists():
            raise InputError("the language models are missing", "Run stage 4.", path=self.folder / "lm")
        return dict(read_json(self.folder / "lm" / PRIORS))

    def _transcript(self, split: str, condition: str) -> Transcript:
        return read_datadir(self.data(split, condition)).transcript

    def archive(self, split: str, condition: str) -> Archive:
        return Archive(self.work / "exp" / "features" / f"{split}_{condition}" / "feats.scp")

    def _sample(self, split: str, condition: str) -> Sample:
        units = self.task.units(self.transcript(split, condition), self.priors)
        return Sample(self.task, units, self.archive(split, condition))

    def _tests(self, condition: str) -> dict[str, Sample]:
        ways = self.task.test_units(self.transcript("test", condition), self.priors)
        return {prefix: Sample(self.task, units, self.archive("test", condition)) for prefix, units in ways.items()}

    def dev(self, condition: str) -> Sample:
        """What settings are tuned on: the condition's own dev set, if the recogniser's output covers it."""
        return self.sample("dev", condition) if self.has("dev", condition) else self.timed_dev

    @cached_property
    def model_condition(self) -> str:
        """The reference; or, where its dev set has no times, the first recogniser."""
        tunable = (name for name in self.conditions if self.has("dev", name))
        return next((name for name in tunable if self.sample("dev", name).timed.any()), REFERENCE)

    @property
    def timed_dev(self) -> Sample:
        return self.sample("dev", self.model_condition)

    def view(self, condition: str) -> str:
        """The condition whose prosodic models apply: its own, if it lacks features that the reference has."""
        lacks = set(self.archive("train", REFERENCE).names) - set(self.archive("test", condition).names)
        return condition if lacks else REFERENCE


def save_outcome(folder: Path, condition: str, system: str, features: str, outputs: Arrays, **details: Any) -> None:
    """A system's test outputs, not yet compared with any label, and the keys that it adds to its row."""
    row = {"condition": condition, "system": system, "features": features, **details}
    compact = {name: a.astype(np.float32) if a.dtype == np.float64 else a for name, a in outputs.items()}
    name = ".".join(filter(None, [condition, system, features, details.get("reference")]))
    save_arrays(folder / OUTCOMES / f"{name}.npz", compact, row)
