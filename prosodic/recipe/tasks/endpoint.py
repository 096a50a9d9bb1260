"""During a pause, has the speaker finished? Nothing after the last word is used, but for the silence so far."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from prosodic.core.arrays import Array, Floats, Mask, Probabilities
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, is_causal
from prosodic.features.pause import pause_after
from prosodic.recipe.tasks.boundary import BoundaryTask, EventLm
from prosodic.recipe.tasks.task import Arrays, Priors, Rule, Score, Units
from prosodic.scoring.metrics import calibration_error, percent
from prosodic.tagger.heads import SILENCES
from prosodic.tagger.settings import TaggerSettings

ASKED_AT = np.array([0.1, 0.2, 0.3, 0.5, 0.8, 1.2, 2.0])  # seconds into a pause; the last forces a cut
_WAITS = {"": 0.5, "_at_0.3": 0.3}  # the mean waits at which the tables read the curve
_CURVE_WAITS = np.arange(0.1, 1.21, 0.05)


class EndpointTask(BoundaryTask):
    name, label = "endpoint", "sentence"
    headline = "false_cuts"
    causal, posterior_feature = True, False
    tagger_heads = ",".join(SILENCES)

    def tagger_settings(self, given: TaggerSettings) -> dict[str, Any]:
        return super().tagger_settings(given) | {"causal": True}

    def units(self, transcript: Transcript, priors: Priors) -> Units:
        units = super().units(transcript, priors)
        return replace(units, labels=np.where(pause_after(transcript) > ASKED_AT[0], units.labels, -1))

    def train_lm(self, units: Units, order: int) -> EventLm:
        return super().train_lm(super().units(units.transcript, units.priors), order)

    def word_columns(self, available: Sequence[str]) -> list[str]:
        return [name for name in available if is_causal(name) and not COLUMNS[name].fitted]

    def tune(self, units: Units, posteriors: Probabilities) -> tuple[float, Rule]:
        """For each moment of asking, a logistic regression on the pauses of dev that last so long."""
        from sklearn.linear_model import LogisticRegression

        pause, odds, rule = pause_after(units.transcript), _log_odds(posteriors), Rule()
        for seconds in ASKED_AT:
            lasting = (units.labels >= 0) & (pause > seconds)
            if len(np.unique(units.labels[lasting])) == 2:
                fitted = LogisticRegression().fit(odds[lasting, None], units.labels[lasting])
                rule |= {f"scale {seconds}": float(fitted.coef_[0, 0]), f"shift {seconds}": float(fitted.intercept_[0])}
        if not (units.labels == 0).any() or not (units.labels == 1).any():
            return 0.0, rule
        return self.score({"": units}, self.answers(units, posteriors, rule)).row[self.headline], rule

    def answers(self, units: Units, posteriors: Probabilities, rule: Rule) -> Arrays:
        odds = _log_odds(posteriors)
        by_silence = [odds * rule.get(f"scale {seconds}", 1) + rule.get(f"shift {seconds}", 0) for seconds in ASKED_AT]
        return answers_of(1 / (1 + np.exp(-np.maximum.accumulate(by_silence).T)))

    def score(self, units: Mapping[str, Units], outputs: Arrays) -> Score:
        """Outputs without `finished` are those of a fixed timeout."""
        known = units[""].labels >= 0
        ends, pause = units[""].labels[known] == 1, pause_after(units[""].transcript)[known]
        finished = outputs["finished"][known] if "finished" in outputs else None

        def false_cuts(wait: float) -> Mask:
            return ~ends & (pause > (wait if finished is None else cut_times(finished, ends, wait)))

        row: dict[str, Any] = {"units": len(ends), "pauses_within_sentences": int((~ends).sum())}
        for suffix, wait in _WAITS.items():
            cuts, timeouts = false_cuts(wait).sum(), (~ends & (pause > wait)).sum()
            row |= {
                f"false_cuts{suffix}": percent(cuts, (~ends).sum()),
                f"fewer_than_timeout{suffix}": percent(timeouts - cuts, timeouts),
            }
        row["curve"] = [[round(wait, 2), percent(false_cuts(wait).sum(), (~ends).sum())] for wait in _CURVE_WAITS]
        if finished is not None:
            asked = pause[:, None] > ASKED_AT
            row["ece"] = calibration_error(np.broadcast_to(ends[:, None], asked.shape)[asked], finished[asked])
        within = replace(units[""], labels=np.where(units[""].labels == 0, 0, -1))
        return Score.by_meeting(row, within, 100 * false_cuts(_WAITS[""])[~ends])


def cut_times(finished: Probabilities, ends: Mask, mean_wait: float) -> Floats:
    """When each pause would be cut, at the highest threshold whose mean wait after true ends is no longer than this."""
    steps = np.tile(np.diff(ASKED_AT), ends.sum())
    asked = finished[ends, :-1].ravel()
    order = np.argsort(asked, kind="stable")
    waits = ASKED_AT[0] + np.cumsum(steps[order]) / max(ends.sum(), 1)
    threshold = np.append(asked[order], np.inf)[waits.searchsorted(mean_wait + 1e-9)]
    times: Floats = ASKED_AT[(finished[:, :-1] < threshold).sum(axis=1)]
    return times


def _log_odds(posteriors: Probabilities) -> Array:
    return np.diff(np.log(posteriors.astype(np.float64) + 1e-9))[:, 0]


def answers_of(finished: Probabilities) -> Arrays:
    return {"finished": finished, "decisions": (finished[:, ASKED_AT == 0.5][:, 0] >= 0.5).astype(np.int64)}


TASK = EndpointTask()
