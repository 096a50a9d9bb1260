"""What a second tagger adds. Two networks of unlike build err in different places."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from prosodic.core.arrays import Floats
from prosodic.core.errors import InputError
from prosodic.tagger.heads import output_slices
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.train.calibrate import dev_logits, dev_targets
from prosodic.tagger.train.sources import Source

_FEWEST = 100  # words that are not of an output's commonest class, to fit its weights


def fit_partner(folder: Path, partner_folder: Path, dev_sets: Sequence[Source]) -> None:
    """For each output, the two weights that give the least log loss under the tagger's own calibration.

    Words without times have weights of their own, since an encoder leads by more there.
    """
    if folder.resolve().parent != partner_folder.resolve().parent:
        raise InputError("the partner is not beside the tagger", "Put both in one folder.", path=partner_folder)
    tagger = Tagger.load_alone(folder)
    description, partner = tagger.description, tagger.load_partner(partner_folder)
    timed = [replace(dev, transcript=dev.transcript.take(dev.transcript.timed)) for dev in dev_sets]
    untimed = [replace(dev, transcript=dev.transcript.without_times()) for dev in dev_sets]
    description.partner = partner_folder.resolve().name
    description.partner_weights = _weights_by_output(tagger, partner, [dev for dev in timed if len(dev.transcript)])
    description.untimed_partner_weights = _weights_by_output(tagger, partner, untimed)
    description.save(folder)


def _weights_by_output(tagger: Tagger, partner: Tagger, dev_sets: Sequence[Source]) -> dict[str, list[float]]:
    if not dev_sets:
        return {}
    own, other, wanted = dev_logits(tagger, dev_sets), dev_logits(partner, dev_sets), dev_targets(tagger, dev_sets)
    found = {}
    for output, columns in output_slices(tagger.description.outputs).items():
        cells = wanted[:, columns].any(axis=1), columns
        counts = np.count_nonzero(wanted[cells], axis=0)
        if counts.sum() - counts.max() >= _FEWEST:
            found[output] = _weights(tagger, output, own[cells], other[cells], wanted[cells])
    return found


def _weights(tagger: Tagger, output: str, own: Floats, other: Floats, wanted: Floats) -> list[float]:
    def log_loss(weights: Floats) -> float:
        scores = tagger.calibrated(output, weights[0] * own.astype(np.float64) + weights[1] * other)
        return float(-np.sum(wanted * log_softmax(scores, axis=1)))

    weights: list[float] = minimize(log_loss, [0.5, 0.5], bounds=[(0, 2)] * 2).x.round(3).tolist()
    return weights
