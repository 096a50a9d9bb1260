"""What is set on dev once a network is trained: its partner's share, its probabilities' scale, and thresholds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Floats, Integers, Probabilities
from prosodic.core.errors import InputError
from prosodic.tagger.description import Description
from prosodic.tagger.heads import QUESTION, head_of, output_slices
from prosodic.tagger.runtime import Tagger, mix_in
from prosodic.tagger.train.sources import Source

_SHARES = np.arange(0, 11) / 10


def _dev_logits(tagger: Tagger, dev_sets: Sequence[Source]) -> Floats:
    given, sets = tagger.description.given_sentences, [dev.transcript for dev in dev_sets]
    return np.concatenate([tagger.logits(words, words.labelled_sentences() if given else None) for words in sets])


def _dev_targets(description: Description, dev_sets: Sequence[Source]) -> Floats:
    return np.concatenate([dev.targets(dev.transcript, description.outputs) for dev in dev_sets])


def calibrate(tagger: Tagger, dev_sets: Sequence[Source]) -> None:
    _calibrate(tagger.description, _dev_logits(tagger, dev_sets), _dev_targets(tagger.description, dev_sets))


def fit_partner(folder: Path, partner_folder: Path, dev_sets: Sequence[Source]) -> None:
    """For each output, with times and without, the partner's share that gives the least log loss."""
    if folder.resolve().parent != partner_folder.resolve().parent:
        raise InputError("the partner is not beside the tagger", "Put both in one folder.", path=partner_folder)
    tagger = Tagger.load_alone(folder)
    description, partner = tagger.description, tagger.load_partner(partner_folder)
    stripped = [
        replace(dev, transcript=dev.transcript.without_times()) for dev in dev_sets if dev.transcript.timed.any()
    ]
    every_set = [*dev_sets, *stripped]
    logits, second = _dev_logits(tagger, every_set), _dev_logits(partner, every_set)
    wanted, timed = _dev_targets(description, every_set), np.concatenate([dev.transcript.timed for dev in every_set])
    description.partner = partner_folder.resolve().name
    for output, columns in output_slices(description.outputs).items():
        known = wanted[:, columns].any(axis=1)
        description.partner_shares[output] = [
            _best_share(logits[rows, columns], second[rows, columns], wanted[rows, columns])
            for rows in (known & ~timed, known & timed)
        ]
    mix_in(logits, second, timed, description)
    as_given = slice(sum(len(dev.transcript) for dev in dev_sets))
    _calibrate(description, logits[as_given], wanted[as_given])
    description.save(folder)


def _best_share(own: Floats, partners: Floats, wanted: Floats) -> float:
    """With no labels, it is 0."""
    from scipy.special import log_softmax

    return float(min(_SHARES, key=lambda share: -np.sum(wanted * log_softmax(own + share * (partners - own), axis=1))))


def _calibrate(description: Description, logits: Floats, wanted: Floats) -> None:
    """Platt scaling of each two-class output, and each mark's threshold: least error for acts, else best F1."""
    from scipy.special import softmax
    from sklearn.linear_model import LogisticRegression

    for output, columns in output_slices(description.outputs).items():
        known = wanted[:, columns].any(axis=1)
        scores, truth = logits[known, columns], wanted[known, columns].argmax(axis=1)
        if len(np.unique(truth)) < 2:
            continue
        if head_of(output) == "ending":
            probability, truth = softmax(scores, axis=1)[:, QUESTION], (truth == QUESTION).astype(np.int64)
        elif scores.shape[1] == 2:
            margin = scores[:, 1:] - scores[:, :1]
            platt = LogisticRegression().fit(margin, truth)
            description.calibration[output] = [round(float(v), 4) for v in (platt.coef_[0, 0], platt.intercept_[0])]
            probability = platt.predict_proba(margin)[:, 1]
        else:
            continue
        best_f1 = _best_f1(truth, probability) if truth.any() else 1.0
        # For calibrated probabilities, half the best F1 is the threshold that attains it, and it is steadier.
        description.thresholds[output] = 0.5 if output.endswith(".acts") else round(best_f1 / 2, 2)
        error = 100 * np.mean((probability >= 0.5) != truth)
        print(f"{output}: dev F1 {100 * best_f1:.1f}, error {error:.2f}%", flush=True)


def _best_f1(truth: Integers, probability: Probabilities) -> float:
    from sklearn.metrics import precision_recall_curve

    right, found, _ = precision_recall_curve(truth, probability)
    return float(np.max(2 * right * found / np.maximum(right + found, 1e-9)))
