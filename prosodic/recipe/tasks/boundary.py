"""Tasks that label the gap after each word, with a hidden-event language model."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from prosodic.core.arrays import Floats
from prosodic.core.transcript import Transcript
from prosodic.models.event_decoder import ARPA, event_decoder
from prosodic.models.word_classes import frequent_words, with_word_classes
from prosodic.recipe.tasks.task import Arrays, Priors, Task, Units

if TYPE_CHECKING:
    from prosodic.features.lexical import Grams
    from prosodic.models.combination import Decoder
    from prosodic.models.hidden_event import HiddenEventModel
    from prosodic.tagger.runtime import Tagger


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
        return event_decoder(model.model, units.transcript, self.causal)

    def from_tagger(self, tagger: "Tagger", logits: Floats, units: Units, style: str) -> Arrays | None:
        output = tagger.output(self.label, style) if self.tagger_heads else None
        return self.answers(units, tagger.posteriors(logits, outputs=[output])[output], {}) if output else None
