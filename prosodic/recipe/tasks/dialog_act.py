"""What kind of act is this sentence?"""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from prosodic.core.arrays import Array, Floats
from prosodic.core.dataset import Table
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.features.lexical import Grams, unit_grams
from prosodic.features.units import sentence_features
from prosodic.models.acts import ActModel
from prosodic.models.combination import Decoder
from prosodic.pipeline.decide import sentence_ends
from prosodic.recipe.tasks.task import Arrays, Priors, Score, Task, Units
from prosodic.scoring.metrics import balanced_costs, intact_segments, percent
from prosodic.tagger.runtime import FAST, Tagger, pooled_posteriors
from prosodic.tagger.settings import TaggerSettings

OWN = "own_"
_PAIRS = {
    "question_statement": ({"question", "qy", "qw", "qy^d", "qw^d", "qo"}, {"statement", "sd", "sv"}),
    "agreement_backchannel": ({"aa"}, {"b"}),
}


class DialogActTask(Task):
    name = label = "dialog-act"
    boundaries = False
    tagger_heads = "dialog-act"

    def tagger_settings(self, given: TaggerSettings) -> dict[str, Any]:
        return super().tagger_settings(given) | {"given_sentences": True}

    def classes(self, train: Transcript) -> Sequence[str]:
        return [act for act, _ in Counter(sorted(train.label(self.label))).most_common() if act != UNLABELLED]

    def units(self, transcript: Transcript, priors: Priors) -> Units:
        return self._labelled(transcript, priors, transcript.labelled_sentences())

    def _labelled(self, transcript: Transcript, priors: Priors, sentences: list[Array]) -> Units:
        acts = transcript.label_codes(self.label, tuple(priors))
        return Units(transcript, priors, acts[[rows[len(rows) // 2] for rows in sentences]], sentences)

    def test_units(self, transcript: Transcript, priors: Priors) -> dict[str, Units]:
        """True sentences, and those that the fast model finds."""
        tagger, output = Tagger.load(FAST), "sentence.acts"
        probability = tagger.posteriors(tagger.logits(transcript), outputs=[output])[output][:, 1]
        ends = sentence_ends(transcript, probability, tagger.threshold(output))
        own = transcript.in_conversation_order(transcript.sentences(ends))
        return {"": self.units(transcript, priors), OWN: self._labelled(transcript, priors, own)}

    def unit_table(self, units: Units, words: Table) -> Table:
        return sentence_features(units.transcript, units.members or [], words)

    def grams(self, units: Units) -> Grams:
        return unit_grams(units.transcript, units.members or [])

    def train_lm(self, units: Units, order: int) -> ActModel:
        return ActModel.train(units.words(), units.labels, _speaker_changed(units), len(units.classes), order)

    def load_lm(self, folder: Path) -> ActModel:
        return ActModel.load(folder)

    def decoder(self, model: ActModel, units: Units) -> Decoder:
        return model.decoder(units.words(), _speaker_changed(units), units.meetings)

    def from_tagger(self, tagger: Tagger, logits: Floats, units: Units, style: str) -> Arrays | None:
        known = tagger.description.outputs.get(self.label, [])
        if not set(units.classes) <= set(known):
            return None
        by_word = tagger.posteriors(logits, outputs=[self.label])[self.label]
        pooled = pooled_posteriors(by_word[:, [known.index(c) for c in units.classes]], units.members or [])
        return self.answers(units, pooled, {})

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        score, true = super().score(units, outputs), units[""]
        priors = np.array(list(true.priors.values()))
        for name, sides in _PAIRS.items():
            first, second = (np.isin(true.classes, list(side)) for side in sides)
            chosen = (true.labels >= 0) & (first | second)[true.labels]
            if len(np.unique(first[true.labels[chosen]])) == 2:
                odds = [
                    outputs["posteriors"][chosen][:, side].sum(axis=1) / priors[side].sum() for side in (first, second)
                ]
                costs = balanced_costs(second[true.labels[chosen]].astype(int), odds[1] > odds[0])
                score.row[name] = percent(costs.sum(), len(costs))
        score.row.update(self._score_own(units[OWN], outputs[f"{OWN}decisions"]))
        return score

    def _score_own(self, own: Units, decisions: Array) -> dict[str, float]:
        """Words under the wrong act, and true acts whose edges or class are wrong (Ang et al. 2005; DER)."""
        transcript, sentences = own.transcript, own.members or []
        guess, ends = np.empty(len(transcript), dtype=np.int64), np.zeros(len(transcript), dtype=bool)
        guess[np.concatenate(sentences)], ends[own.last] = np.repeat(decisions, [len(s) for s in sentences]), True
        truth, order = transcript.label_codes(self.label, own.classes), transcript.stream_order
        true_ends = ((transcript.label("sentence") == YES) | (transcript.neighbour(1) < 0))[order]
        right = intact_segments(true_ends, ends[order], true_ends & (transcript.neighbour(1) < 0)[order])
        right &= (guess == truth)[order][true_ends]
        return {
            "own_word_error": percent(np.sum((guess != truth) & (truth >= 0)), np.sum(truth >= 0)),
            "own_der": percent(np.sum(~right), len(right)),
        }


def _speaker_changed(units: Units) -> Array:
    return np.diff(units.transcript.stream_codes[units.last], prepend=-1) != 0


TASK = DialogActTask()
