"""The probability that a speaker has finished, at any moment of a pause (Ferrer, Shriberg and Stolcke 2002)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from prosodic.core.arrays import Floats, Probabilities, Rows
from prosodic.core.dataset import Table
from prosodic.core.progress import progress
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.pipeline.decide import by_pause
from prosodic.pipeline.score import heard_features
from prosodic.pipeline.speech import Speech
from prosodic.tagger.heads import HEARD_SILENCE, SILENCES, output_slices
from prosodic.tagger.runtime import LIVE, Tagger
from prosodic.tagger.words import WordEncoder

SECONDS = np.array(list(SILENCES.values()), dtype=np.float64)
_RISE = 0.05  # in log-odds a second, at the least
_ENCODED_WORDS = 24


@cache
def live_tagger() -> Tagger:
    return Tagger.load(LIVE)


@dataclass(frozen=True)
class Endpointer:
    live: Tagger  # it reads nothing after a word's end
    main: Tagger | None  # whose encoder, if it has one, gives a second opinion of the words
    style: str

    @property
    def outputs(self) -> list[str]:
        """One for each of `SECONDS`: a silence that training never met takes that of a shorter one. Empty if none."""
        found: list[str] = []
        for head in SILENCES:
            found += [output] if (output := self.live.output(head, self.style)) else found[-1:]
        return found if len(found) == len(SECONDS) else []

    def live_odds(self, words: Transcript, rows: Rows, stream: StreamKey | None = None) -> Floats:
        """Log-odds, with a column for each of `SECONDS`."""
        shape, outputs = self.live.description, self.outputs
        logits, slices = self.live.logits(words, live=stream)[rows], output_slices(shape.outputs)
        no = np.array([slices[output].start for output in outputs])
        scale, shift = np.array([shape.calibration.get(output, (1, 0)) for output in outputs]).T
        odds: Floats = (logits[:, no + 1] - logits[:, no]) * scale + shift
        return odds

    def encoder_odds(self, words: Transcript, rows: Rows) -> Floats:
        """That a sentence ends after each of these words, from it and the speaker's few before it."""
        assert self.main and isinstance(encoder := self.main.words, WordEncoder)
        no = (
            encoder.shape.vector
            + output_slices(encoder.shape.outputs)[self.main.output("sentence", self.style) or ""].start
        )
        codes, tokens = words.token_codes
        spelled, streams, odds = encoder.speller.spell(tokens), list(words.streams.values()), []
        for row in progress(rows.tolist(), len(rows)):
            stream = streams[words.stream_codes[row]]
            said = stream[: stream.searchsorted(row) + 1][-_ENCODED_WORDS:]
            logits = encoder.encode(spelled[codes[said]], opens=False, closes=False)[-1]
            odds.append(logits[no + 1] - logits[no])
        return np.array(odds)

    def finished(
        self, words: Transcript, rows: Rows, sound: Table | None = None, stream: StreamKey | None = None
    ) -> Probabilities:
        """A row for each of these words and a column for each of `SECONDS`, rising along the row."""
        odds = self.live_odds(words, rows, stream)
        if blend := self.main and self.main.description.endpoint:
            own, other, shift = np.array([blend.get(output, (1, 0, 0)) for output in self.outputs]).T
            odds = own * odds + other * self.encoder_odds(words, rows)[:, None] + shift
        if sound is not None:
            odds += self.live.description.audio[HEARD_SILENCE].shift(sound.take(rows))[:, None]
        rising = np.maximum.accumulate(odds - _RISE * SECONDS, axis=1) + _RISE * SECONDS
        probability: Probabilities = 1 / (1 + np.exp(-rising))
        return probability

    def after_last_word(self, speech: Speech, speaker: str, modelled: bool) -> Probabilities:
        """Where there is no model, from the silence alone."""
        spoken, stream = speech.only(speech.words.tokens != ""), ("", speaker)
        if not modelled or stream not in spoken.words.streams:
            return by_pause(SECONDS)
        sound = (
            heard_features(spoken, quiet=True)
            if spoken.audio and HEARD_SILENCE in self.live.description.audio
            else None
        )
        curve: Probabilities = self.finished(spoken.words, spoken.words.streams[stream][-1:], sound, stream)[0]
        return curve


def at_silence(finished: Probabilities, seconds: float) -> float:
    return float(np.interp(seconds if seconds > 0 else 0, SECONDS, finished))
