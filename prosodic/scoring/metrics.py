"""Error measures. Class 0 is "no event"; rates are in percent unless they say otherwise."""

from typing import SupportsFloat

import numpy as np

from prosodic.core.arrays import Array

_TDT_BOUNDARY_PRIOR = 0.3
_CALIBRATION_BINS = 15


def percent(part: SupportsFloat, whole: SupportsFloat) -> float:
    return round(100 * float(part) / float(whole), 3) if whole else 0.0


def classification_metrics(truth: Array, guess: Array) -> dict[str, float]:
    """Equation 2 of Kolář et al. for any number of classes. Chance is always answering the commonest class."""
    wrong = truth != guess
    errors, chance_errors = int(wrong.sum()), len(truth) - int(np.bincount(truth, minlength=1).max())
    misses, insertions = int((wrong & (guess == 0)).sum()), int((wrong & (truth == 0)).sum())
    return {
        "units": len(truth),
        "misses": misses,
        "insertions": insertions,
        "substitutions": errors - misses - insertions,
        "error": percent(errors, len(truth)),
        "chance": percent(chance_errors, len(truth)),
        "reduction": percent(chance_errors - errors, chance_errors),
    }


def detection_metrics(truth: Array, guess: Array) -> dict[str, float]:
    """Precision, recall, F1, and the NIST error: errors over the number of true events."""
    hits, events, found = np.sum((truth == guess) & (truth != 0)), np.count_nonzero(truth), np.count_nonzero(guess)
    return {
        "precision": percent(hits, found),
        "recall": percent(hits, events),
        "f1": percent(2 * hits, events + found),
        "nist": percent(np.sum(truth != guess), events),
    }


def intact_segments(truth: Array, guess: Array, stream_ends: Array) -> Array:
    """For each true segment, whether both edges were found and nothing was put inside it."""
    truth, guess = (truth > 0) | stream_ends, (guess > 0) | stream_ends
    ends = np.flatnonzero(truth)
    inserted = np.diff(np.cumsum(guess & ~truth)[ends], prepend=0)
    return guess[ends] & np.append(True, guess[ends])[:-1] & (inserted == 0)


def dser(truth: Array, guess: Array, stream_ends: Array) -> float:
    """Dialog act segmentation error rate: true segments that are not exactly reproduced."""
    intact = intact_segments(truth, guess, stream_ends)
    return percent(np.sum(~intact), len(intact))


def balanced_costs(truth: Array, guess: Array) -> Array:
    """Each unit's cost, such that the mean is the error that a sample with equal classes would have."""
    sizes = np.bincount(truth)
    costs: Array = (truth != guess) * len(truth) / (sizes[truth] * np.count_nonzero(sizes))
    return costs


def calibration_error(truth: Array, probability: Array) -> float:
    """Expected calibration error, a fraction, over bins of equal width."""
    bins = np.minimum((probability * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return round(float(np.abs(np.bincount(bins, probability - truth)).sum()) / max(len(truth), 1), 5)


def window_metrics(truth: Array, guess: Array) -> dict[str, float]:
    """Pk, WindowDiff and the TDT cost of one recording, as fractions. The window is half its mean segment."""
    width = min(max(round(len(truth) / (2 * (truth.sum() + 1))), 1), len(truth))
    totals = (np.cumsum(np.append(0, side)) for side in (truth, guess))
    true, guessed = (total[width:] - total[:-width] for total in totals)
    missed, false = np.sum((true > 0) & (guessed == 0)), np.sum((true == 0) & (guessed > 0))
    miss_rate, false_rate = missed / max(np.sum(true > 0), 1), false / max(np.sum(true == 0), 1)
    return {
        "pk": float((missed + false) / len(true)),
        "windowdiff": float(np.mean(true != guessed)),
        "tdt": float(_TDT_BOUNDARY_PRIOR * miss_rate + (1 - _TDT_BOUNDARY_PRIOR) * false_rate),
    }
