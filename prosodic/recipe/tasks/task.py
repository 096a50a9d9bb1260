"""What every task describes: its units, labels, lexical model, decision rule and metrics."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from prosodic.core.arrays import Array, Floats, group_rows
from prosodic.core.dataset import Table
from prosodic.core.labels import CLASSES
from prosodic.core.transcript import Transcript
from prosodic.scoring.metrics import classification_metrics, detection_metrics

if TYPE_CHECKING:
    from prosodic.features.lexical import Grams
    from prosodic.models.combination import Decoder
    from prosodic.tagger.runtime import Tagger
    from prosodic.tagger.settings import TaggerSettings

Priors = dict[str, float]  # each class's share of the training units, default class first
Rule = dict[str, float]  # what turns posteriors into decisions, such as a threshold
Row = dict[str, Any]
Arrays = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Units:
    """The things that get a label: single words, or the groups of words in `members`."""

    transcript: Transcript
    priors: Priors
    labels: Array  # -1 where unknown
    members: list[Array] | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.priors)

    @cached_property
    def last(self) -> Array:
        """The row of each unit's last word."""
        if self.members is None:
            return np.arange(len(self.transcript))
        return np.array([rows[-1] for rows in self.members], dtype=np.int64)

    @cached_property
    def meeting(self) -> Array:
        return self.transcript.recording_codes[self.last]

    @cached_property
    def meetings(self) -> list[Array]:
        return group_rows(self.meeting)

    def words(self) -> list[list[str]]:
        """The tokens of each group, or of each stream if the units are single words."""
        groups = self.transcript.streams.values() if self.members is None else self.members
        return [self.transcript.tokens[rows].tolist() for rows in groups]


@dataclass(frozen=True)
class Score:
    row: Row
    costs: Array  # by meeting; their sum over that of `sizes` is the task's headline figure
    sizes: Array

    @classmethod
    def by_meeting(cls, row: Row, units: Units, costs: Array) -> "Score":
        """From the cost of each labelled unit."""
        meeting = np.unique(units.meeting[units.labels >= 0], return_inverse=True)[1]
        return cls(row, np.bincount(meeting, costs), np.bincount(meeting))


class LexicalModel(Protocol):
    def save(self, folder: Path) -> None: ...


class Task(ABC):
    name: str
    label: str
    headline = "error"  # the key of the figure that tables, intervals and significance use
    boundaries = True  # whether class 0 means "no event here"
    posterior_feature = False  # whether trees are also grown on the lexical model's posteriors
    tagger_heads = ""
    seed = 0  # of every model that is trained for it

    def tagger_settings(self, given: "TaggerSettings") -> dict[str, Any]:
        """What a tagger for this task needs, whatever its configuration says."""
        return {"heads": self.tagger_heads}

    def classes(self, train: Transcript) -> Sequence[str]:
        return CLASSES[self.label]

    @abstractmethod
    def units(self, transcript: Transcript, priors: Priors) -> Units: ...

    def test_units(self, transcript: Transcript, priors: Priors) -> dict[str, Units]:
        """Each way of cutting the test set into units, under the prefix of its outputs."""
        return {"": self.units(transcript, priors)}

    def word_columns(self, available: Sequence[str]) -> list[str]:
        """The word features that this task may use."""
        return list(available)

    def unit_table(self, units: Units, words: Table) -> Table:
        return words

    @abstractmethod
    def grams(self, units: Units) -> "Grams": ...

    @abstractmethod
    def train_lm(self, units: Units, order: int) -> LexicalModel: ...

    @abstractmethod
    def load_lm(self, folder: Path) -> LexicalModel: ...

    @abstractmethod
    def decoder(self, model: Any, units: Units) -> "Decoder": ...

    def from_tagger(self, tagger: "Tagger", logits: Floats, units: Units, style: str) -> Arrays | None:
        """The units' `decisions`, and more, from each word's logits; None if the tagger lacks these classes."""
        return None

    def tune(self, units: Units, posteriors: Array) -> tuple[float, Rule]:
        """The best rule on dev, and its headline figure."""
        known = units.labels >= 0
        return float(100 * np.mean(self.decide(units, posteriors, {})[known] != units.labels[known])), {}

    def decide(self, units: Units, posteriors: Array, rule: Rule) -> Array:
        if "threshold" in rule:
            return (posteriors[:, 1] >= rule["threshold"]).astype(np.int64)
        decisions: Array = posteriors.argmax(axis=1)
        return decisions

    def answers(self, units: Units, posteriors: Array, rule: Rule) -> Arrays:
        """All that `score` needs of a system."""
        return {"posteriors": posteriors, "decisions": self.decide(units, posteriors, rule)}

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        known = units[""].labels >= 0
        truth, guess = units[""].labels[known], outputs["decisions"][known]
        row = classification_metrics(truth, guess) | (detection_metrics(truth, guess) if self.boundaries else {})
        return Score.by_meeting(row, units[""], 100 * (truth != guess))
