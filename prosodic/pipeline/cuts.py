"""Forced cuts that keep sentences, or paragraphs, within a length."""

import math

import numpy as np

from prosodic.core.arrays import Floats, Mask, Probabilities
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript


def forced_ends(
    timed: Transcript, ends: Mask, probability: Probabilities, max_words: int | None, max_seconds: float | None
) -> Mask:
    forced = np.zeros(len(timed), dtype=bool)
    if max_seconds and np.isnan(timed.start).any():
        raise InputError("a limit in seconds needs times, and the input has none", "Use --max-words.")
    most_words, most_seconds = max_words or math.inf, max_seconds or math.inf
    for rows in timed.sentences(ends) if max_words or max_seconds else ():
        if len(rows) > most_words or timed.end[rows[-1]] - timed.start[rows[0]] > most_seconds:
            cuts = forced_cuts(probability[rows], timed.start[rows], timed.end[rows], most_words, most_seconds)
            forced[rows[cuts]] = True
    return forced


def forced_cuts(
    probability: Probabilities, start: Floats, end: Floats, max_words: float, max_seconds: float
) -> list[int]:
    """The words of one sentence after which to cut.

    Gaps are closed from the least likely boundary up, unless that would break a limit, so the likeliest stay open.
    """
    count, starts, ends = len(probability), start.tolist(), end.tolist()
    first_of, last_of, cuts = list(range(count)), list(range(count)), []
    for gap in np.argsort(probability[:-1], kind="stable").tolist():
        first, last = first_of[gap], last_of[gap + 1]
        if last - first >= max_words or ends[last] - starts[first] > max_seconds:
            cuts.append(gap)
        else:
            first_of[last], last_of[first] = first, last
    return cuts
