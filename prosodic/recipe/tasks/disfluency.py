"""Sentence ends, filled pauses, repetitions, deletions and other repairs as hidden events; and what was retracted."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from prosodic.core.arrays import Array, Floats
from prosodic.core.labels import CLASSES
from prosodic.core.transcript import Transcript
from prosodic.languages.english import FILLED_PAUSES
from prosodic.recipe.tasks.boundary import BoundaryTask
from prosodic.recipe.tasks.task import Arrays, Score, Units
from prosodic.scoring.metrics import detection_metrics
from prosodic.tagger.settings import TaggerSettings

if TYPE_CHECKING:
    from prosodic.tagger.runtime import Tagger

_INTERRUPTIONS = [CLASSES["disfluency"].index(name) for name in ("repetition", "deletion", "repair")]
_SENTENCE = CLASSES["disfluency"].index("sentence")
_LONGEST_REPARANDUM = 6
_COPY_WINDOW = 12


class DisfluencyTask(BoundaryTask):
    name = label = "disfluency"
    tagger_heads = "disfluency,reparandum"

    def tagger_settings(self, given: TaggerSettings) -> dict[str, Any]:
        return super().tagger_settings(given) | {"copy_window": given.copy_window or _COPY_WINDOW}

    def from_tagger(self, tagger: "Tagger", logits: Floats, units: Units, style: str) -> Arrays | None:
        found = super().from_tagger(tagger, logits, units, style)
        if found and "reparandum" in tagger.description.outputs:
            retracted = tagger.posteriors(logits, outputs=["reparandum"])["reparandum"][:, 1]
            found["reparandum"] = retracted >= tagger.threshold("reparandum")
        return found

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        score, transcript = super().score(units, outputs), units[""].transcript
        truth = transcript.label_codes("reparandum", CLASSES["reparandum"])
        if (truth >= 0).any():
            guess = outputs["reparandum"] if "reparandum" in outputs else reparanda(transcript, outputs["decisions"])
            score.row["reparandum_f1"] = detection_metrics(truth[truth >= 0], guess[truth >= 0])["f1"]
        return score


def reparanda(transcript: Transcript, events: Array) -> Array:
    """Each interruption retracts the words back to where the speaker starts again, or else one word."""
    retracted = np.zeros(len(transcript), dtype=bool)
    tokens, before, after = transcript.tokens, transcript.neighbour(-1), transcript.neighbour(1)
    for row in np.flatnonzero(np.isin(events, _INTERRUPTIONS)):
        resumed, span = after[row], [row]
        while resumed >= 0 and tokens[resumed] in FILLED_PAUSES:
            resumed = after[resumed]
        while len(span) < _LONGEST_REPARANDUM and before[span[-1]] >= 0 and events[before[span[-1]]] != _SENTENCE:
            span.append(before[span[-1]])
        matches = [place for place, word in enumerate(span) if resumed >= 0 and tokens[word] == tokens[resumed]]
        retracted[span[: min(matches, default=0) + 1]] = True
    return retracted


TASK = DisfluencyTask()
