"""BoosTexter: boosted confidence-rated stumps on the presence of N-grams and on thresholds of continuous features."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from scipy.sparse import csc_array

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.models.bins import bin_edges, to_bins
from prosodic.models.calibration import calibrated, fit_calibration
from prosodic.models.columns import class_sizes
from prosodic.models.rules import Examples, Rule, Tally, by_class, count_outputs
from prosodic.models.store import checked, damage_reported, load_arrays, require, save_arrays
from prosodic.models.stumps import NO_CUT, UNDEFINED, boost

__all__ = ["BoosTexter", "Examples"]

LEAST_GRAM_COUNT = 3
_SMOOTHING_ROUNDS = 25  # the dev error is averaged over so many rounds, lest a lucky one be chosen


@dataclass(frozen=True, eq=False)
class BoosTexter:
    classes: tuple[str, ...]
    rules: list[Rule]
    calibration: Array
    dev_errors: Array  # the share of dev rows wrong after each round tried, which may be more than were kept

    @classmethod
    def train(
        cls,
        train_examples: Examples,
        labels: Array,
        dev_examples: Examples,
        dev_labels: Array,
        classes: Sequence[str],
        max_rounds: int = 4000,
        patience: int = 400,
        shrinkage: float = 1.0,
    ) -> "BoosTexter":
        """Boost until `patience` rounds bring no lower dev error, and keep the rounds up to the lowest average."""
        class_sizes(labels, classes, len(train_examples))
        if len(dev_labels) != len(dev_examples) or (dev_labels >= len(classes)).any() or max_rounds < 1:
            raise ValueError("expected a label for each dev row, and at least one round")
        dev_examples, dev_labels = _labelled(dev_examples, dev_labels)
        dev = Tally(dev_examples, len(classes))
        rules, errors = [], np.zeros(max_rounds)
        learnt = _learn(*_labelled(train_examples, labels), len(classes), shrinkage)
        for done, rule in enumerate(islice(learnt, max_rounds)):
            rules.append(rule)
            dev.add(rule)
            errors[done] = dev.errors(dev_labels)
            if done - _smoothed(errors[: done + 1]).argmin() >= patience:
                break
        errors = errors[: len(rules)]
        rules = rules[: len(rules) - _smoothed(errors)[::-1].argmin()]  # of equals the last, whose scores say most
        calibration = fit_calibration(Tally(dev_examples, len(classes), rules).scores(), dev_labels)
        return cls(tuple(classes), rules, calibration, errors / max(len(dev_labels), 1))

    def scores(self, examples: Examples) -> Array:
        """The sum of the rules' votes for each class."""
        return Tally(examples, len(self.classes), self.rules).scores()

    def posteriors(self, examples: Examples) -> Array:
        """P(class | features), calibrated on dev."""
        return np.ascontiguousarray(calibrated(self.scores(examples), self.calibration))

    def describe(self, max_rules: int = 20) -> str:
        """The first rules, a line each, with the class that each branch favours most and its vote."""
        lines = []
        for number, (feature, threshold, votes) in enumerate(self.rules[:max_rules], 1):
            branches = by_class(votes, len(self.classes))
            low, high, undefined = (f"{self.classes[v.argmax()]} {v.max():+.2f}" for v in branches)
            if isinstance(feature, str):
                rule = f"{feature} > {threshold:.4g}: {high}; otherwise: {low}"
                rule += f"; undefined: {undefined}" if votes[UNDEFINED].any() else ""
            else:
                words = f' = "{" ".join(feature[1:])}"' if feature[1:] else ""
                rule = f"{feature[0]}{words}: {high}; otherwise: {low}"
            lines.append(f"{number:4d}  {rule}")
        return "\n".join(lines)

    def save(self, path: StrPath) -> None:
        features, thresholds, votes = zip(*self.rules, strict=True)
        arrays = {"thresholds": np.array(thresholds, dtype=np.float32), "votes": np.array(votes)}
        arrays |= {"calibration": self.calibration, "dev_errors": self.dev_errors}
        save_arrays(path, arrays, {"classes": self.classes, "features": features})

    @classmethod
    def load(cls, path: StrPath) -> "BoosTexter":
        arrays, meta = load_arrays(path)
        with damage_reported(path):
            classes = tuple(map(str, meta["classes"]))
            features = [f if isinstance(f, str) else tuple(map(str, f)) for f in meta["features"]]
            thresholds = checked(arrays, "thresholds", np.float32, len(features))
            votes = checked(arrays, "votes", np.float64, len(features), 3, count_outputs(len(classes)))
            calibration = checked(arrays, "calibration", np.float64, len(classes) + 1)
            require(classes and features and all(features), "it is empty")
            require(np.isfinite(np.append(votes, calibration)), "a number is not finite")
            rules = list(map(Rule, features, thresholds.tolist(), votes))
            return cls(
                classes, rules, calibration, checked(arrays, "dev_errors", np.float64, len(arrays["dev_errors"]))
            )


def _labelled(examples: Examples, labels: Array) -> tuple[Examples, Array]:
    rows = np.flatnonzero(labels >= 0)
    return examples if len(rows) == len(labels) else examples.take(rows), labels[rows].astype(np.int64)


def _smoothed(errors: Array) -> Array:
    padded = np.concatenate([np.full(_SMOOTHING_ROUNDS, errors[0]), errors]).cumsum()
    return padded[_SMOOTHING_ROUNDS:] - padded[:-_SMOOTHING_ROUNDS]


def _learn(examples: Examples, labels: Array, classes: int, shrinkage: float) -> Iterator[Rule]:
    grams, table = examples.grams, examples.table or Table((), np.empty((len(labels), 0)))
    presence = csc_array((len(labels), 0), dtype=bool) if grams is None else grams.presence
    frequent = np.flatnonzero(np.diff(presence.indptr) >= LEAST_GRAM_COUNT)
    if not len(frequent) and not table.names:
        raise InputError("there is no feature to learn from", "Train on more words, or with continuous features.")
    values = np.ascontiguousarray(table.values, dtype=np.float32)
    edges = bin_edges(values, labels)
    positive = (labels - (classes == 2)).astype(np.int16)
    bins, outputs = to_bins(values, edges), count_outputs(classes)
    for feature, cut, votes in boost(bins, presence[:, frequent], positive, outputs, shrinkage):
        if grams is not None and cut == NO_CUT:
            yield Rule(grams.gram(frequent[feature]), 0.0, votes)
        else:
            yield Rule(table.names[feature], float(edges[feature, cut]), votes)
