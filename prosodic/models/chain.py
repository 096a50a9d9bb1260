"""A first-order hidden Markov model. `log_transitions[i, j]` is from state i to state j; -inf forbids."""

import numpy as np
from numba import njit

from prosodic.transcript import Array

_UNDERFLOW = 1e-250


def forward_backward(log_initial: Array, log_transitions: Array, log_emissions: Array) -> Array:
    """P(state | all observations), as [steps, states]."""
    initial, transitions, emissions = _checked(log_initial, log_transitions, log_emissions)
    before = _propagate(initial, transitions, emissions)
    after = _propagate(np.zeros_like(initial), transitions.T.copy(), emissions[::-1].copy())[::-1]
    joint = before + emissions + after
    peaks = joint.max(axis=1, keepdims=True)
    _require_path(peaks)
    joint = np.exp(joint - peaks)
    return joint / joint.sum(axis=1, keepdims=True)


def viterbi(log_initial: Array, log_transitions: Array, log_emissions: Array) -> Array:
    """The most probable state at each step, taken together."""
    path, score = _best_path(*_checked(log_initial, log_transitions, log_emissions))
    _require_path(score)
    return path


def _checked(*scores: Array) -> tuple[Array, Array, Array]:
    initial, transitions, emissions = (np.ascontiguousarray(score, dtype=np.float64) for score in scores)
    if initial.ndim != 1 or transitions.shape != 2 * initial.shape or emissions.shape[1:] != initial.shape:
        raise ValueError("expected shapes [states], [states, states] and [steps, states]")
    return initial, transitions, emissions


def _require_path(scores: Array | float) -> None:
    if not np.isfinite(scores).all():
        raise ValueError("no path has a finite score")


@njit(cache=True)
def _propagate(initial: Array, log_transitions: Array, emissions: Array) -> Array:
    """The log mass that reaches each state, before its emission and up to a constant for each step."""
    steps, states = emissions.shape
    log_transitions = log_transitions - log_transitions.max()
    transitions, reached, sums = np.exp(log_transitions), np.empty((steps, states)), np.empty(states)
    reached[:1] = initial
    for step in range(1, steps):
        leaving = reached[step - 1] + emissions[step - 1]
        leaving -= leaving.max()
        sums[:] = 0.0
        for source in range(states):
            mass = np.exp(leaving[source])
            for state in range(states):
                sums[state] += mass * transitions[source, state]
        for state in range(states):
            if sums[state] > _UNDERFLOW:
                reached[step, state] = np.log(sums[state])
            else:  # later evidence may yet favour this state, so pay for the exact sum
                terms = leaving + log_transitions[:, state]
                peak = terms.max()
                reached[step, state] = peak + np.log(np.exp(terms - peak).sum()) if peak > -np.inf else peak
    return reached


@njit(cache=True)
def _best_path(initial: Array, transitions: Array, emissions: Array) -> tuple[Array, float]:
    steps, states = emissions.shape
    path, came_from = np.zeros(steps, np.int64), np.zeros((steps, states), np.int32)
    if steps == 0:
        return path, 0.0
    scores = initial + emissions[0]
    for step in range(1, steps):
        best = np.full(states, -np.inf)
        for source in range(states):
            for state in range(states):
                if scores[source] + transitions[source, state] > best[state]:
                    best[state], came_from[step, state] = scores[source] + transitions[source, state], source
        scores = best + emissions[step]
    path[-1] = scores.argmax()
    for step in range(steps - 1, 0, -1):
        path[step - 1] = came_from[step, path[step]]
    return path, scores.max()
