"""Pitch halving and doubling, modelled by a lognormal tied mixture."""

from dataclasses import dataclass

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled

_ERRORS = np.array([0.0, -1.0, 1.0])  # octaves that the tracker was off by: right, halved, doubled
_EDGES = np.linspace(4, 11, 7 * 240 + 1)  # histogram of log2 F0
_MIN_SPREAD, _ERROR_WEIGHTS, _ITERATIONS = 0.05, (1e-3, 0.25), 40
_JUMP = 0.25  # octaves between neighbouring frames that no voice makes
_MIN_STRETCH = 3  # frames
_MOVE_COST = 0.6  # log likelihood a frame, so that a long stretch is taken as real
_JUMP_COST, _JUMP_MEMORY = 8.0, 2.0  # log likelihood an octave, and the gap in frames that halves it


def f0_histogram(f0: Array) -> Array:
    """All that fitting needs; histograms of blocks add up."""
    return np.histogram(np.log2(f0[f0 > 0], dtype=np.float64), len(_EDGES) - 1, (_EDGES[0], _EDGES[-1]))[0]


@dataclass(frozen=True)
class OctaveModel:
    """Three Gaussians on log2 F0 with one spread, an octave apart. `weights` are for right, halved and doubled."""

    centre: float
    spread: float
    weights: Array

    @classmethod
    def fit(cls, histogram: Array) -> "OctaveModel":
        """By EM. With no voiced frame the centre is NaN and nothing is corrected."""
        if not histogram.any():
            return cls(np.nan, np.nan, np.full(3, np.nan))
        octaves = ((_EDGES[:-1] + _EDGES[1:]) / 2)[histogram > 0]
        mass = histogram[histogram > 0] / histogram.sum()
        corrected = octaves[:, None] - _ERRORS
        model = cls(octaves[np.searchsorted(mass.cumsum(), 0.5)], 0.25, np.array([0.9, 0.05, 0.05]))
        for _ in range(_ITERATIONS):
            scores = model._log_likelihoods(octaves)
            shares = np.exp(scores - scores.max(axis=1, keepdims=True))
            shares *= (mass / shares.sum(axis=1))[:, None]
            centre = (shares * corrected).sum()
            spread = np.sqrt((shares * (corrected - centre) ** 2).sum())
            wrong = shares.sum(axis=0)[1:].clip(*_ERROR_WEIGHTS)
            model = cls(centre, max(spread, _MIN_SPREAD), np.array([1 - wrong.sum(), *wrong]))
        return model

    @property
    def baseline(self) -> float:
        """The bottom of the speaker's range in Hz: two spreads under the centre."""
        return 2 ** (self.centre - 2 * self.spread)

    def correct(self, f0: Array) -> Array:
        """Move smooth stretches by an octave where the mixture and their neighbours agree. Glides stay whole."""
        voiced = np.flatnonzero(f0 > 0)
        octaves = np.log2(f0[voiced], dtype=np.float64)
        opens_run = np.diff(voiced, prepend=-2) > 1
        stretch = np.cumsum(opens_run | (np.abs(np.diff(octaves, prepend=np.inf)) > _JUMP))
        steady = np.bincount(stretch)[stretch] >= _MIN_STRETCH
        if not steady.any() or np.isnan(self.centre):
            return f0
        errors = np.zeros(len(voiced))
        unvoiced_so_far = voiced - np.arange(len(voiced))
        errors[steady] = self._errors(octaves[steady], stretch[steady], unvoiced_so_far[steady])
        # A blip, or a frame in the middle of a jump, takes the octave of the steady frames in its voiced run.
        run = np.cumsum(opens_run)
        blips = ~steady & np.isin(run, run[steady])
        expected = np.interp(voiced[blips], voiced[steady], (octaves - errors)[steady])
        errors[blips] = np.rint(octaves[blips] - expected).clip(-1, 1)
        corrected = f0.copy()
        corrected[voiced] /= 2**errors
        return corrected

    def _errors(self, octaves: Array, stretch: Array, unvoiced_so_far: Array) -> Array:
        _, firsts, lengths = np.unique(stretch, return_index=True, return_counts=True)
        # Frames of one stretch are far from independent, so it counts as one observation.
        scores = np.add.reduceat(self._log_likelihoods(octaves), firsts) / lengths[:, None]
        # A real excursion looks just like an error to the mixture, so a move must also be paid for by smoothness.
        scores[:, 1:] = np.minimum(scores[:, 1:], (scores[:, 0] - _MOVE_COST * lengths)[:, None])
        steps = octaves[firsts + 1] - octaves[firsts - 2]  # one frame in, since the tracker smears a jump
        gaps = np.diff(unvoiced_so_far[firsts], prepend=0)
        return np.repeat(_best_errors(scores, steps, _JUMP_COST / (1 + gaps / _JUMP_MEMORY)), lengths)

    def _log_likelihoods(self, octaves: Array) -> Array:
        return np.log(self.weights) - 0.5 * ((octaves[:, None] - _ERRORS - self.centre) / self.spread) ** 2


@compiled
def _best_errors(scores: Array, steps: Array, jump_costs: Array) -> Array:
    """Viterbi over the stretches, paying for each jump that is left."""
    totals, back = scores.copy(), np.zeros(scores.shape, dtype=np.int64)
    for stretch in range(1, len(scores)):
        for state in range(3):
            best = -np.inf
            for before in range(3):
                jump = abs(steps[stretch] - _ERRORS[state] + _ERRORS[before])
                total = totals[stretch - 1, before] - jump_costs[stretch] * jump
                if total > best:
                    best, back[stretch, state] = total, before
            totals[stretch, state] += best
    errors, chosen = np.empty(len(scores)), np.argmax(totals[-1])
    for stretch in range(len(scores) - 1, -1, -1):
        errors[stretch], chosen = _ERRORS[chosen], back[stretch, chosen]
    return errors
