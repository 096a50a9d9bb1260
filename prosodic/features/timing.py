"""Turns the many ways of not knowing a time into NaN, before any feature is computed."""

import numpy as np

from prosodic.core.transcript import Transcript


def with_usable_times(transcript: Transcript) -> Transcript:
    """Keep the starts and ends that were really measured.

    Words that share one span keep only its outer edges. A word with a start but no length ends where the next begins.
    """
    start, end = transcript.start, transcript.end
    same_span = (start == transcript.shifted(start, -1)) & (end == transcript.shifted(end, -1))
    start = np.where(same_span, np.nan, start)
    end = np.where(transcript.shifted(same_span, 1, False) | (end == transcript.start), np.nan, end)
    following = transcript.shifted(start, 1)
    return transcript.with_times(start, np.where(np.isnan(end) & (following > start), following, end))
