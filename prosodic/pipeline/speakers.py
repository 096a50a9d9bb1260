"""The second step: a stream for each word.

A diariser sometimes changes speaker in the middle of fluent speech, which would break the sentence. Such a turn
joins the stream of the one before it.
"""

from dataclasses import replace

import numpy as np

from prosodic.core.arrays import Mask, Probabilities, Rows, Seconds
from prosodic.core.transcript import Transcript
from prosodic.languages.english import BACKCHANNELS
from prosodic.tagger.runtime import Tagger

_SEAMLESS = 0.1  # seconds; no real speaker takes over this fast in mid-sentence
_OVERLAPPING_SHARE = 0.2  # of the changes
_UNLIKELY_END = 0.15
_CONTEXT_WORDS = 16


def settle_speakers(tagger: Tagger | None, words: Transcript, movable: Mask) -> Transcript:
    """The same rows, which are in order of time. Only a turn after a `movable` word may join that word's stream."""
    output = tagger and tagger.output("sentence", "written")
    if not tagger or not output or len(words.streams) == len(words.recordings):
        return words
    turns = np.flatnonzero(np.diff(words.stream_codes, prepend=-1))
    gaps = gaps_before(words, turns)
    suspect = (abs(gaps) <= _SEAMLESS) & ~has_own_microphones(words, turns, gaps) & ~beside_backchannel(words, turns)
    suspects = np.flatnonzero(suspect & movable[turns - 1])
    if not len(suspects):
        return words
    leader = np.arange(len(turns))
    leader[suspects[_end_if_one_speaker(tagger, output, words, turns[suspects]) < _UNLIKELY_END]] = 0
    speakers = np.repeat(words.speaker[turns[np.maximum.accumulate(leader)]], np.diff(turns, append=len(words)))
    return replace(words, speaker=speakers) if (speakers != words.speaker).any() else words


def gaps_before(words: Transcript, turns: Rows) -> Seconds:
    """Negative for an overlap, and unknown for a recording's first turn."""
    follows = (turns > 0) & (words.recording_codes[turns] == words.recording_codes[turns - 1])
    return np.where(follows, words.start[turns] - words.end[turns - 1], np.nan)


def has_own_microphones(words: Transcript, turns: Rows, gaps: Seconds) -> Mask:
    """A diariser gives no overlaps, so the speakers of a recording with many did not come from one."""
    recording = words.recording_codes[turns]
    changes = np.bincount(recording) - 1
    many: Mask = np.bincount(recording, gaps < -_SEAMLESS) > _OVERLAPPING_SHARE * changes
    return many[recording]


def beside_backchannel(words: Transcript, turns: Rows) -> Mask:
    """A real listener does say "yeah" with no gap, and the speaker goes on with none."""
    codes, tokens = words.token_codes
    only: Mask = np.logical_and.reduceat(np.array([token in BACKCHANNELS for token in tokens])[codes], turns)
    return only | np.roll(only, 1)


def _end_if_one_speaker(tagger: Tagger, output: str, words: Transcript, turns: Rows) -> Probabilities:
    """That a sentence ends before each of these turns, from the words around it as if one speaker said them."""
    around = turns[:, None] + np.arange(-_CONTEXT_WORDS, _CONTEXT_WORDS)
    inside = words.recording_codes[around.clip(0, len(words) - 1)] == words.recording_codes[turns, None]
    inside &= (around >= 0) & (around < len(words))
    rows, snippet = around[inside], np.nonzero(inside)[0]
    merged = Transcript.of(words.word[rows], words.start[rows], words.end[rows], "", snippet.tolist())
    ends = tagger.posteriors(tagger.logits(merged, excerpt=True), outputs=[output])[output]
    return ends[rows == turns[snippet] - 1, 1]
