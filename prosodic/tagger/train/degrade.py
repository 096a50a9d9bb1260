"""Training transcripts made to look like what recognisers really give."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Array, Rows
from prosodic.core.labels import NO, YES
from prosodic.core.transcript import Transcript
from prosodic.features.pause import pause_after
from prosodic.languages.english import FILLED_PAUSES
from prosodic.tagger.train.roughen import is_edited, roughen

_ROUGHENED = 0.3  # of the edited passages


def as_recognised(transcript: Transcript, rng: Generator, strength: float) -> tuple[Transcript, Rows]:
    """One passage as it might have been said and heard, and the row that each word came from, or -1."""
    origin = np.arange(len(transcript))
    if is_edited(transcript) and rng.random() < _ROUGHENED:
        transcript, origin = roughen(transcript, rng)
    transcript, kept = degrade_words(transcript, rng, strength)
    return transcript, origin[kept]


def degrade_words(transcript: Transcript, rng: Generator, strength: float) -> tuple[Transcript, Rows]:
    """One passage, perhaps misrecognised or with its speakers merged, and the original row of each of its words."""
    rows = np.arange(len(transcript))

    def chance(probability: float) -> bool:
        return bool(rng.random() < probability * strength)

    if chance(0.3):
        rows = _surviving_words(transcript, rng)
        transcript = _misrecognised(transcript.take(rows), rng)
    if chance(0.6):
        transcript = replace(transcript, speaker=np.full(len(rows), "", dtype=object))
    return transcript, rows


def degrade_times(transcript: Transcript, rng: Generator, strength: float) -> Transcript:
    """One passage, perhaps with its times as a poorer recogniser gives them."""
    if rng.random() < 0.42 * strength:
        spoil = (_no_times, _gap_free, _coarse, _cue_times)[rng.choice(4, p=(0.33, 0.3, 0.2, 0.17))]
        transcript = transcript.with_times(*spoil(transcript, rng))
    return transcript


def _surviving_words(transcript: Transcript, rng: Generator) -> Array:
    lost = rng.random(len(transcript)) < rng.uniform(0, 0.06)
    if rng.random() < 0.5:  # many recognisers write neither fillers nor fragments
        lost |= np.array([token in FILLED_PAUSES or token.endswith("-") for token in transcript.tokens], dtype=bool)
    # No boundary may go with a word, unless the word is a sentence by itself.
    ends = transcript.label("sentence")
    lost &= (ends == NO) | transcript.shifted(ends == YES, -1, False)
    return np.flatnonzero(~lost | lost.all())


def _misrecognised(transcript: Transcript, rng: Generator) -> Transcript:
    words = np.array([word.rstrip("-") for word in transcript.word], dtype=object)
    wrong = rng.random(len(words)) < rng.uniform(0, 0.1)
    words[wrong] = rng.choice(words, wrong.sum())
    return replace(transcript, word=words)


def _no_times(transcript: Transcript, _: Generator) -> tuple[Array, Array]:
    return np.full(len(transcript), np.nan), np.full(len(transcript), np.nan)


def _gap_free(transcript: Transcript, rng: Generator) -> tuple[Array, Array]:
    """Pauses are given to the word before, or the word after; the longest may survive."""
    pause = np.nan_to_num(pause_after(transcript))
    pause[pause > rng.choice([0.4, 1.0, np.inf])] = 0
    share = rng.choice([0.0, 0.5, 1.0, 1.0])
    closed = transcript.start - (1 - share) * transcript.shifted(pause, -1, 0), transcript.end + share * pause
    return _coarse(transcript.with_times(*closed), rng) if rng.random() < 0.5 else closed


def _coarse(transcript: Transcript, rng: Generator) -> tuple[Array, Array]:
    step, jitter = rng.choice([0.02, 0.04, 0.08, 0.1]), rng.normal(0, rng.uniform(0, 0.04), len(transcript))
    start = np.round((transcript.start + transcript.shifted(jitter, -1, 0)) / step) * step
    return start, np.maximum(np.round((transcript.end + jitter) / step) * step, start)


def _cue_times(transcript: Transcript, rng: Generator) -> tuple[Array, Array]:
    """Times only at the edges of subtitle cues, which are cut at pauses and at random."""
    cut = (pause_after(transcript) > rng.uniform(0.2, 0.8)) | (rng.random(len(transcript)) < rng.uniform(0.02, 0.12))
    start, end = _gap_free(transcript, rng) if rng.random() < 0.5 else (transcript.start, transcript.end)
    return np.where(transcript.shifted(cut, -1, True), start, np.nan), np.where(cut, end, np.nan)
