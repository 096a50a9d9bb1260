"""Does a sentence end after this word?"""

from collections.abc import Mapping

from prosodic.core.arrays import Array
from prosodic.recipe.tasks.boundary import BoundaryTask
from prosodic.recipe.tasks.task import Arrays, Rule, Score, Units
from prosodic.scoring.metrics import calibration_error, dser


class SentenceTask(BoundaryTask):
    name = label = "sentence"
    tagger_heads = "sentence,ending,comma,case"

    def decide(self, units: Units, posteriors: Array, rule: Rule) -> Array:
        return super().decide(units, posteriors, rule) | (units.transcript.neighbour(1) < 0)

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        score, words = super().score(units, outputs), units[""]
        order, known = words.transcript.stream_order, words.labels >= 0
        stream_ends = (words.transcript.neighbour(1) < 0) | ~known
        score.row["dser"] = dser(words.labels[order], outputs["decisions"][order], stream_ends[order])
        if "posteriors" in outputs:
            score.row["ece"] = calibration_error(words.labels[known], outputs["posteriors"][known, 1])
        return score


TASK = SentenceTask()
