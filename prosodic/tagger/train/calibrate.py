"""What is set on dev once a network is trained: the scale of its probabilities, and its thresholds."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Floats, Integers, Probabilities
from prosodic.tagger.heads import QUESTION, head_of, output_slices
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.train.sources import Source


def dev_logits(tagger: Tagger, dev_sets: Sequence[Source]) -> Floats:
    given, sets = tagger.description.given_sentences, [dev.transcript for dev in dev_sets]
    return np.concatenate([tagger.logits(words, words.labelled_sentences() if given else None) for words in sets])


def dev_targets(tagger: Tagger, dev_sets: Sequence[Source]) -> Floats:
    return np.concatenate([dev.targets(dev.transcript, tagger.description.outputs) for dev in dev_sets])


def calibrate(tagger: Tagger, dev_sets: Sequence[Source]) -> None:
    """Platt scaling of each two-class output, and each mark's threshold: least error for acts, else best F1."""
    from scipy.special import softmax
    from sklearn.linear_model import LogisticRegression

    description = tagger.description
    logits, wanted = dev_logits(tagger, dev_sets), dev_targets(tagger, dev_sets)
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
