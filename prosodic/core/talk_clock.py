"""How much talk there has been up to any moment."""

import numpy as np

from prosodic.core.arrays import Array


class TalkClock:
    """Seconds of talk up to a time, summed over intervals that may overlap."""

    def __init__(self, start: Array, end: Array) -> None:
        edges = np.concatenate([start, end])
        order = np.argsort(edges, kind="stable")
        self._edges = edges[order]
        talking = np.cumsum(np.where(order < len(start), 1, -1))
        self._total = np.concatenate([[0], np.cumsum(talking[:-1] * np.diff(self._edges))])

    def until(self, times: Array) -> Array:
        return np.interp(times, self._edges, self._total)
