"""Forced cuts that keep sentences within a length."""

import numpy as np

from prosodic.core.transcript import Array


def forced_cuts(probability: Array, start: Array, end: Array, max_words: float, max_seconds: float) -> list[int]:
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
