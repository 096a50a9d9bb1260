"""Undoing a diariser's changes of speaker in the middle of fluent speech, which would otherwise break sentences."""

from dataclasses import replace

import numpy as np

from prosodic.core.transcript import Array, Transcript
from prosodic.tagger.runtime import Tagger

_SEAMLESS = 0.1  # seconds; no real speaker takes over this fast in mid-sentence
_OVERLAPPING_SHARE = 0.2  # of the changes; with more, the speakers had microphones of their own
_UNLIKELY_END = 0.15
_CONTEXT_WORDS = 16
_BACKCHANNELS = frozenset({"yeah", "yes", "yep", "uhhuh", "mm", "hmm", "huh", "okay", "right", "sure", "oh", "wow"})


def settle_speakers(tagger: Tagger, transcript: Transcript) -> tuple[Transcript, Array]:
    """The words in an order that suits the new streams, and the row that each came from.

    A turn that follows seamlessly, where the words alone show no sentence end, joins the turn before it.
    """
    unchanged, output = (transcript, np.arange(len(transcript))), tagger.output("sentence", "written")
    if not output or len(transcript.streams) == len(transcript.recordings):
        return unchanged
    order = np.lexsort((transcript.clock(), transcript.recording_codes))
    words = transcript.take(order)
    starts = np.flatnonzero(np.diff(words.stream_codes, prepend=-1))  # of the turns
    seamless = _seamless(words, starts)
    if not len(seamless):
        return unchanged
    around = starts[seamless, None] + np.arange(-_CONTEXT_WORDS, _CONTEXT_WORDS)
    inside = words.recording_codes[around.clip(0, len(words) - 1)] == words.recording_codes[starts[seamless], None]
    inside &= (around >= 0) & (around < len(words))
    rows, snippet = around[inside], np.nonzero(inside)[0]
    merged = Transcript.of(words.word[rows], words.start[rows], words.end[rows], "", snippet.astype(str).tolist())
    ends = tagger.posteriors(tagger.logits(merged))[output][rows == starts[seamless][snippet] - 1, 1]
    leader = np.arange(len(starts))
    leader[seamless[ends < _UNLIKELY_END]] = 0
    speakers = np.repeat(words.speaker[starts[np.maximum.accumulate(leader)]], np.diff(starts, append=len(words)))
    return (replace(words, speaker=speakers), order) if (speakers != words.speaker).any() else unchanged


def _seamless(words: Transcript, starts: Array) -> Array:
    """The turns that follow the one before with no pause, no overlap and no backchannel on either side."""
    first, recording = starts[1:], words.recording_codes[starts[1:]]
    gap = np.where(recording == words.recording_codes[first - 1], words.start[first] - words.end[first - 1], np.nan)
    overlapping = np.bincount(recording, gap < -_SEAMLESS) > _OVERLAPPING_SHARE * np.bincount(recording)
    codes, tokens = words.token_codes
    backchannel = np.logical_and.reduceat(np.array([token in _BACKCHANNELS for token in tokens])[codes], starts)
    return 1 + np.flatnonzero((abs(gap) <= _SEAMLESS) & ~overlapping[recording] & ~backchannel[:-1] & ~backchannel[1:])
