"""Tasks that label the gap after each word, with a hidden-event language model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from prosodic.core.transcript import Array, Transcript
from prosodic.models.word_classes import frequent_words, with_word_classes
from prosodic.recipe.tasks.task import Arrays, Priors, Task, Units

if TYPE_CHECKING:
    from prosodic.features.lexical import Grams
    from prosodic.models.combination import Decoder
    from prosodic.models.hidden_event import HiddenEventModel
    from prosodic.tagger.runtime import Tagger

ARPA = "lm.arpa"


@dataclass(frozen=True)
class EventLm:
    model: "HiddenEventModel"

    def save(self, folder: Path) -> None:
        self.model.save(folder / ARPA)


class BoundaryTask(Task):
    posterior_feature = True
    classes_rare_words = True
    causal = False  # whether nothing after a gap may be used

    def units(self, transcript: Transcript, priors: Priors) -> Units:
        return Units(transcript, priors, transcript.label_codes(self.label, tuple(priors)))

    def grams(self, units: Units) -> "Grams":
        from prosodic.features.lexical import boundary_grams

        return boundary_grams(units.transcript, self.causal)

    def train_lm(self, units: Units, order: int) -> EventLm:
        from prosodic.models.hidden_event import HiddenEventModel

        events = [units.labels[rows] for rows in units.transcript.streams.values()]
        names = ("none", self.name) if len(units.classes) == 2 else units.classes
        words = units.words()
        words = with_word_classes(words, frequent_words(words)) if self.classes_rare_words else words
        return EventLm(HiddenEventModel.train(words, events, names, order))

    def load_lm(self, folder: Path) -> EventLm:
        from prosodic.models.hidden_event import HiddenEventModel

        return EventLm(HiddenEventModel.load(folder / ARPA))

    def decoder(self, model: EventLm, units: Units) -> "Decoder":
        words = with_word_classes(units.words(), model.model.language_model.vocabulary.codes)
        lattice, order = model.model.lattice(words), units.transcript.stream_order
        infer, rows = lattice.filtered if self.causal else lattice.posteriors, np.argsort(order)

        def decode(likelihoods: Array | None) -> Array:
            return infer(None if likelihoods is None else likelihoods[order])[rows]

        return decode

    def from_tagger(self, tagger: "Tagger", outputs: Arrays, units: Units, style: str) -> Arrays | None:
        output = tagger.output(self.label, style) if self.tagger_heads else None
        return {"posteriors": outputs[output]} if output else None
