"""Topic changes as moves between clustered unigram states (Yamron et al. 1998; Tür et al. 2001)."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from prosodic.core.arrays import Array
from prosodic.models.chain import forward_backward
from prosodic.models.combination import Decoder
from prosodic.models.store import checked, damage_reported, load_arrays, save_arrays

_FILE = "topics.npz"
_CLUSTERS = 30
_BACKGROUND_SHARE = 0.7
_WORD_WEIGHT = 0.5  # words repeat within a topic, so each is less than a full observation


@dataclass(frozen=True)
class TopicHmm:
    terms: list[str]
    log_unigrams: Array  # [terms, clusters]
    change_probability: float

    @classmethod
    def train(cls, counts: csr_array, terms: list[str], topics: Array, seed: int = 0) -> "TopicHmm":
        """`counts` is units by terms, and `topics` numbers each unit's topic from 0."""
        from sklearn.cluster import KMeans
        from sklearn.feature_extraction.text import TfidfTransformer

        by_topic = _sum_rows(counts, topics)
        with warnings.catch_warnings(action="ignore"):  # equal topics leave a cluster empty, which does no harm
            means = KMeans(max(min(_CLUSTERS, by_topic.shape[0] // 4), 1), n_init=3, random_state=seed)
            clusters = means.fit_predict(TfidfTransformer(sublinear_tf=True).fit_transform(by_topic))
        totals = _sum_rows(by_topic, clusters).toarray()
        background = (totals.sum(axis=0) + 1) / (totals.sum() + len(terms))
        own = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1)
        unigrams = _BACKGROUND_SHARE * background + (1 - _BACKGROUND_SHARE) * own
        return cls(terms, np.log(unigrams).T, by_topic.shape[0] / (len(topics) + 1))

    def decoder(self, counts: csr_array, terms: list[str], recordings: Sequence[Array]) -> Decoder:
        """Each cluster has two states: the topic goes on after this unit, or it ends here."""
        index, clusters = {term: row for row, term in enumerate(self.terms)}, self.log_unigrams.shape[1]
        known = np.vstack([self.log_unigrams, np.zeros(clusters)])[[index.get(term, -1) for term in terms]]
        lexical = np.tile(_WORD_WEIGHT * (counts @ known), 2)
        fate = np.repeat([1 - self.change_probability, self.change_probability], clusters)
        moves = np.vstack([np.eye(clusters), np.full((clusters, clusters), 1 / clusters)])
        with np.errstate(divide="ignore"):
            transitions = np.log(np.tile(moves, 2) * fate)

        def decode(prosodic: Array | None) -> Array:
            emissions = lexical if prosodic is None else lexical + np.repeat(prosodic, clusters, axis=1)
            posteriors = np.empty_like(lexical)
            for rows in recordings:
                posteriors[rows] = forward_backward(np.log(fate), transitions, emissions[rows])
            return posteriors.reshape(-1, 2, clusters).sum(axis=2)

        return decode

    def save(self, folder: Path) -> None:
        meta = {"terms": self.terms, "change": self.change_probability}
        save_arrays(folder / _FILE, {"unigrams": self.log_unigrams}, meta)

    @classmethod
    def load(cls, folder: Path) -> "TopicHmm":
        arrays, meta = load_arrays(folder / _FILE)
        with damage_reported(folder / _FILE):
            unigrams = checked(arrays, "unigrams", np.float64, len(meta["terms"]), arrays["unigrams"].shape[1])
            return cls(meta["terms"], unigrams, float(meta["change"]))


def _sum_rows(matrix: csr_array, groups: Array) -> csr_array:
    places = groups.astype(np.int32), np.arange(len(groups), dtype=np.int32)
    return csr_array((np.ones(len(groups)), places)) @ matrix
