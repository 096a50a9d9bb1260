"""From what a speaker has said so far, and how: will another jump in before the next word is out?"""

from collections.abc import Mapping, Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.labels import NO, YES
from prosodic.core.transcript import SPURT_PAUSE, Transcript
from prosodic.features.columns import COLUMNS, group_of, is_causal
from prosodic.features.pause import pause_after
from prosodic.recipe.tasks.boundary import BoundaryTask
from prosodic.recipe.tasks.task import Arrays, Priors, Rule, Score, Units
from prosodic.scoring.metrics import balanced_costs


class OverlapTask(BoundaryTask):
    name, label = "overlap", "sentence"
    headline = "balanced_error"
    causal = True

    def classes(self, train: Transcript) -> Sequence[str]:
        return NO, YES

    def units(self, transcript: Transcript, priors: Priors) -> Units:
        """Only gaps inside a stretch of talk count: after a longer pause, taking the floor is no overlap."""
        pause, labels = pause_after(transcript), np.full(len(transcript), -1)
        opens = ~(transcript.shifted(pause, -1) < SPURT_PAUSE) & np.isfinite(transcript.start)
        next_end = transcript.shifted(transcript.end, 1)
        for rows in transcript.recordings.values():
            if len(np.unique(transcript.stream_codes[rows])) > 1:
                onsets = np.sort(transcript.start[rows[opens[rows]]])
                inside = rows[(pause[rows] < SPURT_PAUSE) & np.isfinite(next_end[rows])]
                labels[inside] = np.searchsorted(onsets, next_end[inside]) > onsets.searchsorted(transcript.end[inside])
        return Units(transcript, priors, labels)

    def word_columns(self, available: Sequence[str]) -> list[str]:
        """Others' activity, means over the whole stream, and line fits all see past the end of the word."""
        return [name for name in available if is_causal(name) and not COLUMNS[name].fitted and group_of(name) != "turn"]

    def tune(self, units: Units, posteriors: Array) -> tuple[float, Rule]:
        """Overlaps are rare and hard to foresee, so the threshold weighs both classes equally."""
        truth, scores = units.labels[units.labels >= 0], posteriors[units.labels >= 0, 1]
        thresholds = np.quantile(scores, np.linspace(0.2, 0.9, 15))
        errors = [float(100 * balanced_costs(truth, scores >= threshold).mean()) for threshold in thresholds]
        return min(errors), {"threshold": float(thresholds[np.argmin(errors)])}

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        known = units[""].labels >= 0
        costs = 100 * balanced_costs(units[""].labels[known], outputs["decisions"][known])
        row = super().score(units, outputs).row | {
            "balanced_error": round(costs.mean(), 3),
            "chance_balanced_error": 50,
        }
        return Score.by_meeting(row, units[""], costs)


TASK = OverlapTask()
