"""From boosting's one-against-the-rest scores to posteriors: one slope, and an offset for each class."""

import numpy as np

from prosodic.core.arrays import Array


def calibrated(scores: Array, slope_and_offsets: Array) -> Array:
    return np.exp(_log_posteriors(_log_sigmoids(scores), slope_and_offsets))


def fit_calibration(scores: Array, labels: Array) -> Array:
    """Platt scaling for any number of classes.

    A unit Gaussian prior at no correction keeps it sound on few rows, or on none of some class.
    """
    from scipy.optimize import minimize

    evidence, rows = _log_sigmoids(scores), np.arange(len(labels))
    neutral = np.append(1.0, np.zeros(scores.shape[1]))

    def loss(parameters: Array) -> tuple[float, Array]:
        log_posteriors, shift = _log_posteriors(evidence, parameters), parameters - neutral
        excess = np.exp(log_posteriors)
        excess[rows, labels] -= 1
        gradient = np.append((excess * evidence).sum(), excess.sum(axis=0)) + shift
        return shift @ shift / 2 - log_posteriors[rows, labels].sum(), gradient

    return minimize(loss, neutral, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x


def _log_sigmoids(scores: Array) -> Array:
    """An AdaBoost score estimates half the log odds. Column-major, since sums across a few classes are then quick."""
    return np.asfortranarray(-np.logaddexp(0, -2 * scores))


def _log_posteriors(evidence: Array, slope_and_offsets: Array) -> Array:
    logits = slope_and_offsets[0] * evidence + slope_and_offsets[1:]
    logits -= logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
