"""Pitch and energy as a shift of the sentence logit.

Little training data has audio, so this small regression is fitted after the network, which it leaves unchanged.
"""

from dataclasses import dataclass

import numpy as np

from prosodic.core.dataset import Table
from prosodic.core.transcript import Array

_LIMIT = 3.0  # deviations
_PENALTIES = (3000.0, 1000.0, 300.0, 100.0, 30.0)


@dataclass(frozen=True)
class AudioHead:
    columns: dict[str, list[float]]  # mean, deviation and weight of each feature

    def shift(self, table: Table) -> Array:
        """An undefined or absent feature shifts nothing."""
        names = [name for name in self.columns if name in table.names]
        mean, deviation, weight = np.array([self.columns[name] for name in names]).reshape(-1, 3).T
        return _standardised(table.select(names).values, mean, deviation) @ weight

    @classmethod
    def fit(cls, train: tuple[Table, Array, Array], dev: tuple[Table, Array, Array]) -> "AudioHead":
        """Each side is the features, the network's logit and the 0/1 label. Empty if no penalty helps on dev."""
        from scipy.optimize import minimize
        from scipy.special import expit

        table, logit, truth = train
        table = table.select([name for name in table.names if np.unique(table[name][~np.isnan(table[name])]).size > 1])
        # Centred where the network is unsure, since only there can a shift change a decision.
        unsure = expit(logit) * expit(-logit)
        defined = np.isfinite(table.values) * unsure[:, None]
        mean = (np.nan_to_num(table.values) * defined).sum(axis=0) / defined.sum(axis=0)
        deviation = np.nanstd(table.values, axis=0)
        inputs = _standardised(table.values, mean, deviation)

        def objective(weight: Array, penalty: float) -> tuple[float, Array]:
            scores = logit + inputs @ weight
            loss = _log_loss(scores, truth) + penalty * weight @ weight / 2
            return float(loss), inputs.T @ (expit(scores) - truth) + penalty * weight

        heads = [cls({})]
        for penalty in _PENALTIES if table.names else ():
            weight = minimize(objective, np.zeros(len(mean)), (penalty,), "L-BFGS-B", jac=True).x
            heads.append(cls(dict(zip(table.names, np.c_[mean, deviation, weight].round(6).tolist(), strict=True))))
        return min(heads, key=lambda head: _log_loss(dev[1] + head.shift(dev[0]), dev[2]))


def _standardised(values: Array, mean: Array, deviation: Array) -> Array:
    return np.nan_to_num((values - mean) / np.maximum(deviation, 1e-6)).clip(-_LIMIT, _LIMIT)


def _log_loss(scores: Array, truth: Array) -> float:
    return float(np.sum(np.logaddexp(0, scores) - truth * scores))
