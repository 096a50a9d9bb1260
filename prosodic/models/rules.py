"""Boosting's rules, and their votes on examples."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.features.lexical import Gram, Grams
from prosodic.models.columns import column_indices
from prosodic.models.stumps import HIGH, LOW, UNDEFINED


@dataclass(frozen=True)
class Examples:
    """The same rows as N-grams, continuous features, or both."""

    grams: Grams | None = None
    table: Table | None = None

    def __len__(self) -> int:
        parts = self.grams, None if self.table is None else self.table.values
        lengths = {len(part) for part in parts if part is not None}
        if len(lengths) != 1:
            raise ValueError("examples need N-grams or a table, and as many rows in one as in the other")
        return lengths.pop()

    def take(self, rows: Array) -> "Examples":
        table = self.table and self.table.take(rows)
        return Examples(None if self.grams is None else self.grams.take(rows), table)


class Rule(NamedTuple):
    feature: str | Gram
    threshold: float  # unused for an N-gram
    votes: Array  # [branch, output]. Two classes have one output, which is the second's score and minus the first's.


def count_outputs(classes: int) -> int:
    return 1 if classes == 2 else classes


def by_class(outputs: Array, classes: int) -> Array:
    return np.column_stack([-outputs, outputs]) if classes == 2 else outputs


class Tally:
    """The votes so far on some examples."""

    def __init__(self, examples: Examples, classes: int, rules: Iterable[Rule] = ()) -> None:
        self._grams, self._classes = examples.grams, classes
        self._table = examples.table or Table((), np.empty((len(examples), 0)))
        self._columns: dict[str, Array] = {}
        # Votes for an absent N-gram are kept once for all rows.
        self._common, self._own = np.zeros(count_outputs(classes)), np.zeros((count_outputs(classes), len(examples)))
        rules = list(rules)
        column_indices(self._table, sorted({rule.feature for rule in rules if isinstance(rule.feature, str)}))
        for rule in rules:
            self.add(rule)

    def add(self, rule: Rule) -> None:
        feature, threshold, votes = rule
        if isinstance(feature, str):
            if feature not in self._columns:
                (column,) = column_indices(self._table, [feature])
                self._columns[feature] = np.ascontiguousarray(self._table.values[:, column], dtype=np.float32)
            _vote(self._own, self._columns[feature], np.float32(threshold), votes)
        elif self._grams is None:
            raise InputError("the model needs N-grams", "Use the features it was trained on.")
        else:
            self._common += votes[LOW]
            self._own[:, self._grams.rows_with(feature)] += (votes[HIGH] - votes[LOW])[:, None]

    def scores(self) -> Array:
        return by_class(self._own.T + self._common, self._classes)

    def errors(self, labels: Array) -> int:
        if self._classes == 2:
            return int(np.count_nonzero((self._own[0] > -self._common[0]) != labels))
        return _count_errors(self._own, self._common, labels)


@compiled
def _vote(scores: Array, values: Array, threshold: np.float32, votes: Array) -> None:
    for output in range(len(scores)):
        low, high, undefined = votes[LOW, output], votes[HIGH, output], votes[UNDEFINED, output]
        for row in range(len(values)):
            scores[output, row] += high if values[row] > threshold else low if values[row] <= threshold else undefined


@compiled
def _count_errors(own: Array, common: Array, labels: Array) -> int:
    best, choice = np.full(len(labels), -np.inf), np.zeros(len(labels), np.int64)
    for output in range(len(own)):
        for row in range(len(labels)):
            score = own[output, row] + common[output]
            choice[row] = output if score > best[row] else choice[row]
            best[row] = max(score, best[row])
    return int(np.count_nonzero(choice != labels))
