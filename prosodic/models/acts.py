"""Dialog acts from words: an N-gram model for each act, and a grammar over the conversation (Stolcke et al. 2000)."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.models.chain import forward_backward
from prosodic.models.combination import Decoder
from prosodic.models.ngram import NgramModel, repeated_words
from prosodic.models.store import checked, damage_reported, load_arrays, save_arrays

Sentences = Sequence[Sequence[str]]
_GRAMMAR = "grammar.npz"
_BACKOFF_COUNT = 20.0


@dataclass(frozen=True)
class ActModel:
    language_models: list[NgramModel]
    # A state is an act and whether its speaker differs from the one before: state = act + acts * changed.
    log_transitions: Array

    @classmethod
    def train(cls, sentences: Sentences, acts: Array, changed: Array, count: int, order: int) -> "ActModel":
        """`sentences` are in conversation order; `acts` holds -1 for an unlabelled one."""
        vocabulary = repeated_words(sentences)
        by_act = [[sentences[index] for index in np.flatnonzero(acts == act).tolist()] or [[]] for act in range(count)]
        states, known = acts + count * changed, (acts[:-1] >= 0) & (acts[1:] >= 0)
        counts: Array = np.zeros((2 * count, 2 * count))
        np.add.at(counts, (states[:-1][known], states[1:][known]), 1)
        counts = counts.reshape(2, count, 2, count)
        estimate = np.full(count, 1 / count)
        for seen in (counts.sum(axis=(0, 1)), counts.sum(axis=0), counts):
            estimate = (seen + _BACKOFF_COUNT * estimate) / (seen.sum(axis=-1, keepdims=True) + _BACKOFF_COUNT)
        models = [NgramModel.train(text, order, vocabulary) for text in by_act]
        return cls(models, np.log(estimate).reshape(2 * count, 2 * count))

    def log_likelihoods(self, sentences: Sentences) -> Array:
        return np.column_stack([model.log_probabilities(sentences) for model in self.language_models])

    def decoder(self, sentences: Sentences, changed: Array, conversations: Sequence[Array]) -> Decoder:
        lexical, count = self.log_likelihoods(sentences), len(self.language_models)
        allowed = np.where(np.repeat(np.column_stack([~changed, changed]), count, axis=1), 0, -np.inf)
        initial = np.log(np.exp(self.log_transitions).mean(axis=0))

        def decode(prosodic: Array | None) -> Array:
            emissions = np.tile(lexical if prosodic is None else lexical + prosodic, 2) + allowed
            posteriors = np.empty((len(sentences), 2 * count))
            for rows in conversations:
                posteriors[rows] = forward_backward(initial, self.log_transitions, emissions[rows])
            return posteriors[:, :count] + posteriors[:, count:]

        return decode

    def save(self, folder: Path) -> None:
        for act, model in enumerate(self.language_models):
            model.save(folder / f"act{act}.arpa")
        save_arrays(folder / _GRAMMAR, {"transitions": self.log_transitions}, {"acts": len(self.language_models)})

    @classmethod
    def load(cls, folder: Path) -> "ActModel":
        arrays, meta = load_arrays(folder / _GRAMMAR)
        with damage_reported(folder / _GRAMMAR):
            transitions = checked(arrays, "transitions", np.float64, 2 * meta["acts"], 2 * meta["acts"])
        return cls([NgramModel.load(folder / f"act{act}.arpa") for act in range(meta["acts"])], transitions)
