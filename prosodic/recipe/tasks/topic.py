"""Does the topic change after this stretch of talk? The number of topics is never given."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter

from prosodic.core.arrays import Array, factorise
from prosodic.core.dataset import Table
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.features.columns import group_of
from prosodic.features.lexical import Grams, boundary_grams
from prosodic.features.topic import talk_stretches, term_counts, topic_features
from prosodic.models.cohesion import nearby_mass, pick_peaks
from prosodic.models.combination import Decoder
from prosodic.models.topic_hmm import TopicHmm
from prosodic.recipe.tasks.task import Arrays, Priors, Rule, Score, Task, Units
from prosodic.scoring.metrics import window_metrics
from prosodic.scoring.significance import paired_p_value

_UNTIMED_WORDS = 15  # in a unit, where no pause cuts the talk
_SPACINGS = (100, 300, 600, 1000)  # fewest words between two changes
_CANDIDATES_PER_CHANGE = (0.25, 0.5, 1, 1.4, 2, 2.8, 4, 5.6, 8, 11, 16, 32)


class TopicTask(Task):
    name = "topic"
    headline = "pk"
    posterior_feature = True

    def __init__(self, label: str = "topic") -> None:
        self.label = label

    def classes(self, train: Transcript) -> Sequence[str]:
        return NO, YES

    def units(self, transcript: Transcript, priors: Priors) -> Units:
        stretches = talk_stretches(transcript) if transcript.timed.any() else talk_stretches(transcript, _UNTIMED_WORDS)
        units = Units(transcript, priors, np.full(len(stretches), -1), stretches)
        topics = transcript.label(self.label)[[rows[len(rows) // 2] for rows in stretches]]
        for members in units.meetings:
            if UNLABELLED not in topics[members]:
                # A late remark may belong to the topic before; only the first word on a new one is a change.
                units.labels[members[:-1]] = np.diff(np.maximum.accumulate(factorise(topics[members])[0])) > 0
        return units

    def word_columns(self, available: Sequence[str]) -> list[str]:
        return [name for name in available if group_of(name) != "turn"]

    def unit_table(self, units: Units, words: Table) -> Table:
        """The prosody of the words on each side of the gap, and the silence of all speakers around it."""
        cues = cue_table(units)
        columns = {name: cues[name] for name in cues.names if group_of(name) != "lm"}
        for side, rows in (("closing", units.last), ("opening", _next_first_words(units))):
            columns |= {name.replace(".", f".{side}_", 1): words[name][rows] for name in words.names}
        return Table.of(columns, len(units.last))

    def grams(self, units: Units) -> Grams:
        return boundary_grams(units.transcript).take(_next_first_words(units))

    def train_lm(self, units: Units, order: int) -> TopicHmm:
        known = np.flatnonzero(units.labels >= 0)
        counts, terms = term_counts(units.transcript, [(units.members or [])[index] for index in known])
        opens = (units.labels[known[:-1]] == 1) | (np.diff(units.meeting[known]) != 0)
        return TopicHmm.train(counts, terms, np.cumsum(np.append(0, opens)), self.seed)

    def load_lm(self, folder: Path) -> TopicHmm:
        return TopicHmm.load(folder)

    def decoder(self, model: TopicHmm, units: Units) -> Decoder:
        return model.decoder(*term_counts(units.transcript, units.members or []), units.meetings)

    def tune(self, units: Units, posteriors: Array) -> tuple[float, Rule]:
        """A few meetings give a ragged Pk, so each rule's is averaged with that of the rules next to it."""
        masses = [nearby_mass(posteriors[gaps, 1]) for gaps in _labelled_gaps(units)]
        ranked, changes = np.sort(np.concatenate(masses))[::-1], np.sum(units.labels == 1)
        thresholds = [float(ranked[min(int(changes * n), len(ranked) - 1)]) for n in _CANDIDATES_PER_CHANGE]
        rules = [{"threshold": threshold, "spacing": words} for threshold, words in product(thresholds, _SPACINGS)]
        costs = [np.mean([m["pk"] for m in _by_meeting(units, self.decide(units, posteriors, r))]) for r in rules]
        steady = gaussian_filter(np.reshape(costs, (len(thresholds), -1)), 1, mode="nearest")
        return float(steady.min()), rules[steady.argmin()]

    def decide(self, units: Units, posteriors: Array, rule: Rule) -> Array:
        decisions = np.zeros(len(posteriors), dtype=np.int64)
        position = np.cumsum(list(map(len, units.members or [])))
        for members in units.meetings:
            gaps = members[:-1]
            decisions[gaps] = pick_peaks(posteriors[gaps, 1], position[gaps], rule["threshold"], rule["spacing"])
        return decisions

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        row, decisions = super().score(units, outputs).row, outputs["decisions"]
        found, without = _by_meeting(units[""], decisions), _by_meeting(units[""], np.zeros_like(decisions))
        for prefix, meetings in (("", found), ("chance_", without)):
            row |= {prefix + key: round(float(np.mean([m[key] for m in meetings])), 4) for key in meetings[0]}
        for key in ("pk", "tdt"):
            costs, chance = (np.array([meeting[key] for meeting in meetings]) for meetings in (found, without))
            row[f"p_{key}"] = round(paired_p_value(costs, chance), 5)
        return Score(row, np.array([meeting["pk"] for meeting in found]), np.ones(len(found)))


def cue_table(units: Units) -> Table:
    return topic_features(units.transcript, units.members or [], units.meetings)


def _next_first_words(units: Units) -> Array:
    first = [rows[0] for rows in units.members or []]
    return np.array([*first[1:], units.last[-1]])


def _labelled_gaps(units: Units) -> list[Array]:
    return [gaps for members in units.meetings if len(gaps := members[units.labels[members] >= 0])]


def _by_meeting(units: Units, decisions: Array) -> list[dict[str, float]]:
    return [window_metrics(units.labels[gaps], decisions[gaps]) for gaps in _labelled_gaps(units)]


TASK = TopicTask()
