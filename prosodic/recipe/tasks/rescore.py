"""Which of the recogniser's hypotheses is right? Dialog acts, hidden events and their prosody vote (section 3.4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array, Rows, Strings, factorise
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, PHONES, SPEAKERS
from prosodic.models.acts import ActModel
from prosodic.models.hidden_event import HiddenEventModel
from prosodic.models.ngram import NgramModel
from prosodic.recipe.tasks.boundary import ARPA, EventLm
from prosodic.recipe.tasks.sentence import SentenceTask
from prosodic.recipe.tasks.task import Arrays, Score, Units
from prosodic.scoring.metrics import percent

_PLAIN = "plain.arpa"


@dataclass(frozen=True)
class RescoringLms(EventLm):
    plain: NgramModel
    acts: ActModel

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.plain.save(folder / _PLAIN)
        self.acts.save(folder)

    def by_act(self, sentences: list[list[str]]) -> Array:
        """Log probabilities under each act's model. Most acts have little text, so the plain model smooths them."""
        return np.column_stack([model.log_probabilities(sentences, self.plain) for model in self.acts.language_models])


def sentence_acts(transcript: Transcript) -> tuple[list[Rows], Strings]:
    """The sentences, and the act of each. Questions and statements are the acts that punctuation shows."""
    sentences = transcript.sentences(transcript.label("sentence") == YES)
    acts = transcript.label("dialog-act")
    if (acts == UNLABELLED).all():
        acts = np.where(transcript.label("punctuation") == "question", "question", "statement").astype(object)
    return sentences, acts[[rows[-1] for rows in sentences]]


class RescoreTask(SentenceTask):
    name, headline, tagger_heads = "rescore", "wer", ""
    posterior_feature = classes_rare_words = False

    def word_columns(self, available: Sequence[str]) -> list[str]:
        """A hypothesis has no phones, no other speakers and none of a researcher's own features."""
        return [n for n in available if n in COLUMNS and COLUMNS[n].evidence not in (SPEAKERS, PHONES)]

    def train_lm(self, units: Units, order: int) -> RescoringLms:
        sentences, acts = sentence_acts(units.transcript)
        codes, names = factorise(acts)
        texts = [units.transcript.tokens[rows].tolist() for rows in sentences]
        by_act = ActModel.train(texts, codes, np.zeros(len(texts), dtype=bool), len(names), order)
        return RescoringLms(super().train_lm(units, order).model, NgramModel.train(texts, order), by_act)

    def load_lm(self, folder: Path) -> RescoringLms:
        return RescoringLms(
            HiddenEventModel.load(folder / ARPA), NgramModel.load(folder / _PLAIN), ActModel.load(folder)
        )

    def score(self, units: object, outputs: Arrays) -> Score:
        (misses, insertions, substitutions), words = outputs["errors"].sum(axis=0).astype(int), outputs["words"]
        wer = percent(misses + insertions + substitutions, words.sum())
        counts = {"units": words.sum(), "misses": misses, "insertions": insertions, "substitutions": substitutions}
        row = {key: int(value) for key, value in counts.items()} | {"error": wer, "chance": 100.0, "wer": wer}
        return Score(row, 100 * outputs["errors"].sum(axis=1), words)


TASK = RescoreTask()
