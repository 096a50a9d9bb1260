"""How far to trust the input's marks against the model's, stretch by stretch.

A small network reads the model's probabilities, the input's mark, and how well the two agree in the words around.
Where a recogniser keeps ending sentences in the middle of phrases, the model takes over.
"""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Floats, Integers, Mask, Probabilities
from prosodic.core.errors import InputError
from prosodic.core.files import read_versioned, write_json
from prosodic.core.transcript import Transcript
from prosodic.features.timing import with_usable_times
from prosodic.pipeline.own_marks import Own, OwnMarks

WEIGHING = "marks.json"
_FORMAT = 1
_REACH, _FAR = 150, 2000  # words on each side, over which agreement is judged: usually, and for rare events
_BARE = 2.5  # so many sure sentence ends between two of the input's own show that it had stopped punctuating
_FLOOR = 1e-4

# Chosen on dev, between the vendors of the earnings calls and people's punctuation of timed speech.
_MID_PHRASE = 0.7  # the model's probability of no mark at all
_SLIPS, _GOOD_ENDS = 2, 30  # so many misplaced ends are forgiven, and so many right ones assumed, for short files' sake
_MISPLACED = (-0.005, 0.02)  # the shares at which doubt begins, and is whole
_MISSED = (0.04, 0.08)
_DOUBTED_LOYALTY = 0.5

_BLOCK = 50_000
_AS_PREDICTED = np.array([0, 1, 2, 3, 2, 1, 1, 0, 0, 0, 2])  # for each `Own`


class Evidence(NamedTuple):
    model: Probabilities  # of none, comma, period and question
    given: Integers  # which of those the input has
    features: Floats
    bare: Mask  # whether the word lies in a stretch that the input left unpunctuated
    doubt: Probabilities  # 0 where the input's marks are weighed as usual, and 1 where they count for little

    def take(self, rows: Mask) -> "Evidence":
        return Evidence(self.model[rows], self.given[rows], self.features[rows], self.bare[rows], self.doubt[rows])

    def logits(self) -> Floats:
        return np.log(self.model + _FLOOR)


def joint(end: Probabilities, comma: Probabilities, question: Probabilities) -> Probabilities:
    """From the heads, of which `comma` holds if no sentence ends, and `question` if one does."""
    return np.column_stack([(1 - end) * (1 - comma), (1 - end) * comma, end * (1 - question), end * question])


def conditional(marks: Probabilities) -> tuple[Probabilities, Probabilities, Probabilities]:
    """The reverse of `joint`."""
    none, comma, period, question = marks.T.astype(np.float64) + 1e-12
    return period + question, comma / (none + comma), question / (period + question)


def evidence_of(words: Transcript, own: OwnMarks, model: Probabilities, next_is_lower: Probabilities) -> Evidence:
    """`next_is_lower` is the probability that the next word has no capital unless it begins a sentence."""
    given = np.where(own.ends, np.maximum(_AS_PREDICTED[own.mark], Own.PERIOD), _AS_PREDICTED[own.mark])
    end, comma = model[:, 2:].sum(axis=1) * (words.neighbour(1) >= 0), model[:, 1]
    has_end, has_comma, unmarked = given >= Own.PERIOD, given == Own.COMMA, given == Own.NONE
    missed_end, missed_mark = end * (end > 0.5) * unmarked, (end + comma) * (end + comma > 0.5) * unmarked
    missed_ends, missed_marks = _run_totals(words, missed_end, has_end), _run_totals(words, missed_mark, ~unmarked)

    def share(part: Floats, whole: Floats, usual: float) -> Floats:
        """Where there is little to go by, the marks count as good."""
        return (_nearby(words, part) + 4 * usual) / (_nearby(words, whole) + 4)

    columns = [
        *(np.log(model + _FLOOR).T / 4),
        *(given == kind for kind in range(4)),
        own.before_capital * next_is_lower,
        own.before_small,
        np.log1p(np.maximum(missed_ends - missed_end, 0)),
        np.log1p(np.maximum(missed_marks - missed_mark, 0)),
        np.log(_run_totals(words, np.ones(len(words)), has_end)) / 3,
        10 * share(has_end * (end + comma < 0.3) * (words.neighbour(1) >= 0), has_end * 1.0, 0.01),
        5 * share(missed_end * (end > 0.8), end * (end > 0.8), 0.01),
        3 * share(end * has_comma, end, 0.12),
        3 * share(has_comma * (end + comma < 0.15), has_comma * 1.0, 0.08),
        3 * share(comma * (comma > 0.6) * unmarked, comma * (comma > 0.6), 0.12),
        _never_asks(words, given, model),
        *(words.shifted(values, offset, 0) for values in (has_end, end) for offset in (-1, 1)),
    ]
    features = np.empty((len(words), len(columns)), dtype=np.float32)
    for place, column in enumerate(columns):
        features[:, place] = column
    bare = ~own.punctuated | (missed_ends >= _BARE)
    return Evidence(model, given, features, bare, _doubt(words, own, model[:, Own.NONE], end * ~bare))


def _never_asks(words: Transcript, given: Integers, model: Probabilities) -> Floats:
    """Towards 1 where the input has many likely questions, and no question mark."""
    question, asks = model[:, Own.QUESTION], given == Own.QUESTION
    likely = _nearby(words, question * (question > 0.5), _FAR)
    return np.where(asks | (_nearby(words, asks, _FAR) > 0), 0, likely / (likely + 2))


def _doubt(words: Transcript, own: OwnMarks, no_mark: Probabilities, end: Probabilities) -> Probabilities:
    """It takes two signs: more ends in mid-phrase than right punctuation would have, and likely ends left unmarked.

    Only words with their own times count. From words alone, the model often misreads good prose.
    """
    usable = with_usable_times(words)
    counts = np.isfinite(usable.end - usable.start) & (own.mark <= Own.QUESTION) & (words.neighbour(1) >= 0)
    has_end, end = own.ends & counts, end * counts
    mid_phrase, is_likely = no_mark > _MID_PHRASE, end > 0.5

    around = partial(_nearby, words, reach=_FAR)
    misplaced = (around((has_end - end) * mid_phrase) - _SLIPS) / (around(has_end) + _GOOD_ENDS)
    missed = around(is_likely & (own.mark == Own.NONE)) / (around(is_likely) + _GOOD_ENDS)
    doubt: Probabilities = np.minimum(np.interp(misplaced, _MISPLACED, (0, 1)), np.interp(missed, _MISSED, (0, 1)))
    return doubt


def _run_totals(words: Transcript, values: Floats, closes: Mask) -> Floats:
    """For each word, the sum over its run of the stream, up to and with the next word that `closes` one."""
    order = words.stream_order
    last = (closes | (words.neighbour(1) < 0))[order]
    runs: Integers = np.cumsum(last) - last
    totals = np.empty(len(words))
    totals[order] = np.bincount(runs, values[order])[runs]
    return totals


def _nearby(words: Transcript, values: Floats | Mask, reach: int = _REACH) -> Floats:
    """The sum over the other words within reach in the recording, whose rows are consecutive."""
    rows, codes = np.arange(len(words)), words.recording_codes
    stops = np.cumsum(np.bincount(codes))
    total = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    first, stop = np.maximum(rows - reach, np.append(0, stops)[codes]), np.minimum(rows + reach, stops[codes])
    around: Floats = (total[stop] - total[first] - values).round(4)
    return around


@dataclass(frozen=True)
class Weighing:
    hidden: list[list[float]]  # weights, with the bias as the last row
    output: list[list[float]]
    loyalty: list[float]  # added to the logit of the input's own choice: where it has no mark, and where it has one
    may_overrule: bool = True  # false for a model that this was not fitted for, whose errors may be its own

    def weigh(self, evidence: Evidence) -> Probabilities:
        """The probabilities of none, comma, period and question, given the input's marks too."""
        hidden, output = (np.array(weights, dtype=np.float32) for weights in (self.hidden, self.output))
        logits, trust = evidence.logits(), 1 - evidence.doubt * self.may_overrule
        for rows in (slice(first, first + _BLOCK) for first in range(0, len(logits), _BLOCK)):
            correction = np.tanh(evidence.features[rows] @ hidden[:-1] + hidden[-1]) @ output[:-1] + output[-1]
            logits[rows] += trust[rows, None] * correction
        has_mark = evidence.given != Own.NONE
        loyalty = trust * np.where(has_mark, self.loyalty[1], self.loyalty[0]) + (1 - trust) * _DOUBTED_LOYALTY
        logits[np.arange(len(logits)), evidence.given] += loyalty * (has_mark | ~evidence.bare)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        weighed: Probabilities = odds / odds.sum(axis=1, keepdims=True)
        return weighed

    def save(self, folder: Path) -> None:
        stored = {"format": _FORMAT, "hidden": self.hidden, "output": self.output, "loyalty": self.loyalty}
        write_json(folder / WEIGHING, stored, indent=None)

    @classmethod
    def load(cls, folder: Path) -> "Weighing":
        stored = read_versioned(folder / WEIGHING, _FORMAT)
        if stored.keys() != {"format", "hidden", "output", "loyalty"}:
            raise InputError("damaged, or not a weighing of marks", "Make it again.", path=folder / WEIGHING)
        return cls(stored["hidden"], stored["output"], stored["loyalty"])
