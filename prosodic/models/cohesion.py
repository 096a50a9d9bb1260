"""Topic changes by logistic regression on cohesion, cue words, pauses and speaker activity; and TextTiling."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

from prosodic.core.arrays import Array, best_apart
from prosodic.core.dataset import Table
from prosodic.core.files import read_versioned, write_json
from prosodic.models.store import damage_reported

TOPIC_MODEL = "topics.json"
_FORMAT = 1
_STRENGTH = 0.01
_SPREAD, _LABEL_SPREAD = 3, 4  # gaps
_LIMIT = 5.0  # deviations
_TILE_WORDS, _TILE_BLOCKS = 50, 10


@dataclass(frozen=True)
class CohesionModel:
    columns: dict[str, list[float]]  # mean, deviation and weight
    intercept: float

    @classmethod
    def train(cls, table: Table, labels: Array) -> "CohesionModel":
        """Annotators agree only roughly on the place of a change, so half of each is shared with the gaps near it."""
        from sklearn.linear_model import LogisticRegression

        values = np.ma.masked_invalid(table.values[labels >= 0].astype(np.float64))
        mean, deviation = values.mean(axis=0).filled(0), values.std(axis=0).filled(0) + 1e-6
        rows, changes = _standardised(values.data, mean, deviation), labels[labels >= 0].astype(np.float64)
        share = (changes + gaussian_filter1d(changes, _LABEL_SPREAD)) / 2
        near = share > 0
        fitted = LogisticRegression(C=_STRENGTH, max_iter=500).fit(
            np.vstack([rows, rows[near]]), np.repeat([0, 1], [len(rows), near.sum()]), np.append(1 - share, share[near])
        )
        columns = np.column_stack([mean, deviation, fitted.coef_[0]]).round(6).tolist()
        return cls(dict(zip(table.names, columns, strict=True)), round(float(fitted.intercept_[0]), 6))

    def save(self, folder: Path, rule: dict[str, float]) -> None:
        write_json(folder / TOPIC_MODEL, {"format": _FORMAT, "model": asdict(self), "rule": rule})

    @classmethod
    def load(cls, folder: Path) -> tuple["CohesionModel", dict[str, float]]:
        """The model, and the threshold and spacing that were tuned for it."""
        stored = read_versioned(folder / TOPIC_MODEL, _FORMAT)
        with damage_reported(folder / TOPIC_MODEL):
            return cls(**stored["model"]), dict(stored["rule"])

    def posteriors(self, table: Table) -> Array:
        mean, deviation, weight = np.array(list(self.columns.values())).T
        logit = _standardised(table.select(list(self.columns)).values, mean, deviation) @ weight + self.intercept
        change = 1 / (1 + np.exp(-logit))
        return np.column_stack([1 - change, change])


def _standardised(values: Array, mean: Array, deviation: Array) -> Array:
    return np.nan_to_num((values - mean) / deviation).clip(-_LIMIT, _LIMIT)


def nearby_mass(probability: Array) -> Array:
    """Of one recording's gaps. A model unsure of the exact place of a change spreads its probability around it.

    Recordings differ more in their mean probability than in their number of topics, so half of that is divided out.
    """
    mean = probability.sum() / max(len(probability), 1)
    mass: Array = gaussian_filter1d(probability, _SPREAD) / np.sqrt(mean + 1e-12)
    return mass


def pick_peaks(probability: Array, position: Array, threshold: float, spacing: float) -> Array:
    """The likeliest gap at each peak of `nearby_mass` above `threshold`, with peaks at least `spacing` apart."""
    scores = nearby_mass(probability)
    chosen = np.zeros(len(scores), dtype=np.int64)
    for index in best_apart(scores, scores > threshold, position, spacing):
        first = max(index - _SPREAD, 0)
        chosen[first + probability[first : index + _SPREAD + 1].argmax()] = 1
    return chosen


def text_tiling(units: Sequence[Sequence[str]]) -> Array:
    """nltk's TextTiling (Hearst 1997) on one recording: its depth score at the unit nearest to each of its gaps."""
    from nltk.tokenize import TextTilingTokenizer
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    # nltk keeps only ASCII letters, and insists on paragraphs.
    words = ["".join(filter(str.isalpha, filter(str.isascii, word))) or "a" for unit in units for word in unit]
    scores = np.zeros(len(units))
    if len(words) < _TILE_WORDS * _TILE_BLOCKS:
        return scores
    text = " ".join(words[: len(words) // 2]) + "\n\n" + " ".join(words[len(words) // 2 :])
    tiler = TextTilingTokenizer(_TILE_WORDS, _TILE_BLOCKS, stopwords=ENGLISH_STOP_WORDS, demo_mode=True)
    depths = np.array(tiler.tokenize(text)[2])
    ends = np.cumsum([len(unit) for unit in units])
    np.maximum.at(scores, np.searchsorted(ends, _TILE_WORDS * np.arange(1, len(depths) + 1)), depths / 2)
    return scores
