"""A first-order hidden Markov model. `log_transitions[i, j]` is from state i to state j; -inf forbids."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled

_UNDERFLOW = 1e-250


def forward_backward(log_initial: Array, log_transitions: Array, log_emissions: Array) -> Array:
    """P(state | all observations), as [steps, states]."""
    initial, transitions, emissions = _checked(log_initial, log_transitions, log_emissions)
    before = _propagate(initial, transitions, emissions)
    after = _propagate(np.zeros_like(initial), transitions.T.copy(), emissions[::-1].copy())[::-1]
    joint = before + emissions + after
    peaks = joint.max(axis=1, keepdims=True)
    if not np.isfinite(peaks).all():
        raise ValueError("no path has a finite score")
    joint = np.exp(joint - peaks)
    return joint / joint.sum(axis=1, keepdims=True)


def _checked(*scores: Array) -> tuple[Array, Array, Array]:
    initial, transitions, emissions = (np.ascontiguousarray(score, dtype=np.float64) for score in scores)
    if initial.ndim != 1 or transitions.shape != 2 * initial.shape or emissions.shape[1:] != initial.shape:
        raise ValueError("expected shapes [states], [states, states] and [steps, states]")
    return initial, transitions, emissions


@compiled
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
