"""The steps from speakers to writing, in order. Files and live streams both go through here."""

from dataclasses import dataclass, replace

import numpy as np

from prosodic.core.arrays import Mask, Probabilities, Strings
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.pipeline.decide import Beliefs, Decisions, believe, decide, end_probability, threshold_of
from prosodic.pipeline.disfluencies import marked_disfluencies, removable
from prosodic.pipeline.language import in_english
from prosodic.pipeline.options import Options
from prosodic.pipeline.own_marks import OwnMarks, own_marks
from prosodic.pipeline.score import Model, Request, Scores, score
from prosodic.pipeline.speakers import settle_speakers
from prosodic.pipeline.speech import Speech
from prosodic.pipeline.write import write_words

_HEADS = ("sentence", "comma", "ending", "case")


@dataclass(frozen=True)
class Analysis:
    """What is known of each word before anything is written."""

    speech: Speech  # with the streams that the model reads
    model: Model
    options: Options
    request: Request
    is_english: Mask
    scored: Mask
    own: OwnMarks
    scores: Scores
    beliefs: Beliefs

    @property
    def words(self) -> Transcript:
        return self.speech.words

    @property
    def break_probability(self) -> Probabilities:
        """Of any mark after each word."""
        return (self.beliefs.end + (1 - self.beliefs.end) * self.beliefs.comma).astype(np.float32)

    @property
    def threshold(self) -> float:
        return threshold_of(self.scores, self.options)

    def end_probability(self) -> Probabilities:
        return end_probability(self.words, self.own, self.scores, self.beliefs, self.scored, self.options)

    def decisions(self, ends: Mask | None = None) -> Decisions:
        """With the given sentence ends, if they have been fixed already."""
        return decide(self.words, self.own, self.scores, self.beliefs, self.scored, self.options, ends)

    def disfluencies(self) -> Strings | None:
        return (
            marked_disfluencies(self.words, self.own, self.scores, self.is_english)
            if self.options.disfluencies
            else None
        )

    def text(self, decisions: Decisions) -> Strings:
        kept, commas = np.ones(len(self.words), dtype=bool), None
        if self.options.clean:
            kept = ~removable(self.words, self.own, self.scores, decisions.ends, self.is_english)
            commas = self._commas_among(kept) if (self.scored & ~kept).any() else None
        return write_words(self.words, self.own, self.scores, decisions, kept, commas, self.is_english)

    def _commas_among(self, kept: Mask) -> Mask:
        """The model reads the cleaned words afresh, since the commas around a filler belonged to the filler."""
        words_alone = Speech.of(self.words.without_times())
        again = score(self.model, words_alone, self.scored & kept, replace(self.request, heads=("sentence", "comma")))
        wanted: Mask = again.of("sentence") + (1 - again.of("sentence")) * again.of("comma") >= 0.5
        return wanted


def analyse(
    speech: Speech, languages: dict[str, str], model: Model, options: Options, live: StreamKey | None = None
) -> Analysis:
    is_english = in_english(speech.words, languages)
    scored = (speech.words.tokens != "") & (is_english | (not model.english_only))
    own = own_marks(speech.words, is_english)
    if not live:
        movable = scored & ~(own.ends & (options.punctuation != "replace"))
        if (settled := settle_speakers(model.tagger, speech.words, movable)) is not speech.words:
            speech, own = replace(speech, words=settled), own_marks(settled, is_english)
    asked = {
        "reparandum": options.clean or options.disfluencies,
        "dialog-act": options.acts,
        "paragraph": options.paragraphs or options.topics,
        "story": options.topics,
    }
    request = Request(options.style, (*_HEADS, *filter(asked.get, asked)), options.threads, live)
    scores = score(model, speech, scored, request)
    beliefs = believe(speech.words, own, scores, scored, model, options)
    return Analysis(speech, model, options, request, is_english, scored, own, scores, beliefs)
