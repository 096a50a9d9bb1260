from itertools import product

import numpy as np
import pytest

from prosodic.models.chain import forward_backward


@pytest.mark.parametrize("steps", [1, 2, 6])
@pytest.mark.parametrize("spread", [1, 2000])
def test_agrees_with_enumeration(steps, spread):
    rng = np.random.default_rng(steps)
    initial, transitions, emissions = rng.normal(size=3), rng.normal(size=(3, 3)), rng.normal(0, spread, (steps, 3))
    transitions[np.tril_indices(3, -1)] = -np.inf
    paths = np.array(list(product(range(3), repeat=steps)))
    scores = initial[paths[:, 0]] + transitions[paths[:, :-1], paths[:, 1:]].sum(1)
    scores += emissions[np.arange(steps), paths].sum(1)
    mass = np.exp(scores - scores.max())
    expected = np.array([np.bincount(column, mass) for column in paths.T]) / mass.sum()
    assert forward_backward(initial, transitions, emissions) == pytest.approx(expected)


def test_empty_impossible_and_misshapen_input():
    assert len(forward_backward(np.zeros(2), np.zeros((2, 2)), np.zeros((0, 2)))) == 0
    with pytest.raises(ValueError, match="no path"):
        forward_backward(np.zeros(2), np.zeros((2, 2)), np.full((3, 2), -np.inf))
    with pytest.raises(ValueError, match="shapes"):
        forward_backward(np.zeros(2), np.zeros((2, 2)), np.zeros((3, 4)))
