"""The three ways to join words and prosody (Shriberg and Stolcke, section 2.5)."""

from collections.abc import Callable, Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.models.trees import TreeEnsemble

# A lexical model's posteriors for fixed words, given each unit's weighted prosodic log likelihoods or none.
Decoder = Callable[[Array | None], Array]

HMM_WEIGHTS = tuple(round(0.1 * step, 1) for step in range(16))
INTERPOLATION_WEIGHTS = tuple(round(0.1 * step, 1) for step in range(11))
_FLOOR = 1e-9


def prosodic_posteriors(trees: TreeEnsemble, table: Table) -> Array:
    """The trees alone, with the training priors put back."""
    return trees.priors * np.exp(trees.log_likelihoods(table))


def hmm(decode: Decoder, trees: TreeEnsemble, table: Table) -> Callable[[float], Array]:
    """Posteriors as a function of lambda, the exponent on the prosodic likelihoods."""
    likelihoods = trees.log_likelihoods(table)
    return lambda weight: decode(weight * likelihoods)


def interpolation(decode: Decoder, trees: TreeEnsemble, table: Table) -> Callable[[float], Array]:
    """Posteriors as a function of the prosodic model's share."""
    lexical, prosodic = decode(None), prosodic_posteriors(trees, table)
    return lambda weight: (1 - weight) * lexical + weight * prosodic


def with_posteriors(table: Table, lexical: Array, classes: Sequence[str]) -> Table:
    """The table with the lexical model's log odds of each event as further features."""
    scores = np.log(np.maximum(lexical, _FLOOR))
    names = [f"lm.{name}.log_odds" for name in classes[1:]]
    return Table((*table.names, *names), np.hstack([table.values, scores[:, 1:] - scores[:, :1]], dtype=np.float32))
