"""Forced alignment of words and phones, for recordings of any length."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from pocketsphinx import Decoder

from prosodic.core.arrays import Array
from prosodic.core.transcript import Transcript
from prosodic.speech.anchors import find_anchors
from prosodic.speech.audio import Audio, AudioSource, open_audio
from prosodic.speech.pronounce import guess_pronunciations
from prosodic.speech.sphinx import Stretch, Timed, as_transcript, decode_phones, decode_words

MAX_CHUNK_SECONDS = 40
_MAX_WORDS_A_SECOND = 15
_LONG_PAUSE = 2.0  # always cut here: it may hold someone else's talk
_MARGIN = 0.3  # audio kept around given times
_OVERLAP = 0.02  # rounding that may make neighbouring words overlap
_UNKNOWN_SPEECH = "+SPN+"
_PLAIN_WORD = re.compile(r"[^\w$£€]*[A-Za-z'’]+[^\w%]*")
_SETTINGS = {"beam": 1e-60, "pbeam": 1e-60, "wbeam": 1e-40, "topn": 2, "pl_window": 0, "fwdflat": False}


@dataclass(frozen=True)
class _Chunk:
    """Some rows of the transcript, what is known of their times, and the audio that holds them."""

    rows: Array
    times: Array
    start: float
    end: float
    anchored: bool = False

    def trimmed(self) -> "_Chunk":
        start = self.start if np.isnan(self.times[0, 0]) else np.nanmin(self.times) - _MARGIN
        end = self.end if np.isnan(self.times[-1, 1]) else np.nanmax(self.times) + _MARGIN
        return replace(self, start=max(self.start, start), end=min(self.end, end))

    def pauses(self) -> Array:
        """The pause at each boundary: NaN where it cannot be cut, 0 where only one side has a time."""
        before, after = self._reach()
        timed = ~np.isnan(self.times[:, 0])
        pauses = np.where(timed[:-1] & timed[1:], np.maximum(after - before, 0) + _OVERLAP, 0)
        return np.where((timed[:-1] | timed[1:]) & ~(after < before - _OVERLAP), pauses, np.nan)

    def halves(self, pauses: Array) -> list["_Chunk"]:
        """Cut at a long pause near the middle."""
        if (pauses >= _LONG_PAUSE).any():
            pauses = np.where(pauses >= _LONG_PAUSE, pauses, np.nan)
        sizes = np.arange(1, len(self.rows))
        cut = int(np.nanargmax((np.minimum(pauses, 1) + 1e-3) * np.minimum(sizes, sizes[::-1]))) + 1
        timed = ~np.isnan(self.times[cut - 1 : cut + 1, 0])
        time = float(np.array([side[cut - 1] for side in self._reach()])[timed].mean())
        return [
            replace(self, rows=self.rows[:cut], times=self.times[:cut], end=min(time, self.end)),
            replace(self, rows=self.rows[cut:], times=self.times[cut:], start=max(time, self.start)),
        ]

    def _reach(self) -> tuple[Array, Array]:
        """At each boundary, the latest end before it and the earliest start after it."""
        return np.fmax.accumulate(self.times[:-1, 1]), np.fmin.accumulate(self.times[:0:-1, 0])[::-1]


def align(transcript: Transcript, source: AudioSource) -> tuple[Transcript, Transcript]:
    """The same rows with new times, NaN where they would not align, and their phones.

    Times that the rows already have only say where to look. A row with no token takes no time.
    """
    spoken = np.flatnonzero(transcript.tokens != "")
    entries = {row: _dictionary_entry(transcript.word[row], transcript.tokens[row]) for row in spoken}
    given = np.column_stack([transcript.start, transcript.end])
    given[np.isnan(given).any(axis=1)] = np.nan
    times = np.full_like(given, np.nan)
    phones: list[Timed] = []
    owners: list[int] = []
    with open_audio(source) as audio:
        audio.check_covers(given)
        pending = [_Chunk(spoken, given[spoken], 0, audio.duration)] if len(spoken) else []
        while pending:
            chunk = pending.pop().trimmed()
            words, pauses = [entries[row] for row in chunk.rows], chunk.pauses()
            if not (pauses >= _LONG_PAUSE).any() and (aligned := _align_chunk(words, audio, chunk.start, chunk.end)):
                for row, (word, its_phones) in zip(chunk.rows, aligned, strict=True):
                    times[row] = word.start, word.end
                    phones += its_phones
                    owners += [row] * len(its_phones)
            elif not np.isnan(pauses).all():
                pending += reversed(chunk.halves(pauses))
            elif not chunk.anchored:
                anchors = find_anchors(_decoder(), words, audio, chunk.start, chunk.end)
                pending.append(replace(chunk, times=anchors, anchored=True))
    _place_unspoken(times, spoken)
    timed = replace(transcript, start=times[:, 0].copy(), end=times[:, 1].copy())
    return timed, as_transcript(phones, transcript.speaker[owners], transcript.recording[owners])


@cache
def _decoder() -> Decoder:
    return Decoder(lm=None, bestpath=False, loglevel="FATAL", **_SETTINGS)


def _dictionary_entry(spelling: str, token: str) -> str:
    decoder = _decoder()
    plain = _PLAIN_WORD.fullmatch(spelling)
    if plain and decoder.lookup_word(token):
        return token
    guesses = [] if token == "<unk>" else guess_pronunciations(spelling, decoder.lookup_word)
    if token == "uh" or not plain and token.isalpha() and decoder.lookup_word(token):
        guesses = list(dict.fromkeys([decoder.lookup_word(token), *guesses]))
    # Named by its sounds, so that the entry is the same whatever was aligned before.
    entry = "_" + hashlib.sha256(",".join(guesses).encode()).hexdigest()[:16]
    if not decoder.lookup_word(entry):
        for number, phones in enumerate(guesses or [_UNKNOWN_SPEECH], 1):
            decoder.add_word(entry if number == 1 else f"{entry}({number})", phones, update=False)
    return entry


def _align_chunk(entries: list[str], audio: Audio, start: float, end: float) -> list[tuple[Timed, list[Timed]]]:
    """Each word with its phones; empty on failure."""
    if not len(entries) / _MAX_WORDS_A_SECOND <= end - start <= MAX_CHUNK_SECONDS:
        return []
    decoder, stretch = _decoder(), Stretch.read(audio, start, end)
    decoder.set_align_text(" ".join(entries))
    words = decode_words(decoder, stretch)
    phones = decode_phones(decoder, stretch) if len(words) == len(entries) else []
    return list(zip(words, phones, strict=True)) if phones else []


def _place_unspoken(times: Array, spoken: Array) -> None:
    """Put noises and bare punctuation at the end of the word before, or else the start of the first word."""
    if len(spoken):
        rows = np.setdiff1d(np.arange(len(times)), spoken)
        before = np.searchsorted(spoken, rows) - 1
        times[rows] = np.where(before >= 0, times[spoken[before], 1], times[spoken[0], 0])[:, None]
