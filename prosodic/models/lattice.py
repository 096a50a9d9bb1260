"""Exact inference over the events hidden between known words.

A node is a language-model state just after a token. It has one arc for each class, which emits that event (class 0
emits nothing) and then the next token. Histories that the model cannot tell apart share a node, so a token has few.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.models.backoff import Automaton, inner_loop, step

_LEAST = 1e-37  # arcs are float32, and none may vanish


class _Graph(NamedTuple):
    bounds: Array  # of sequences among tokens
    first_node: Array  # of each token; after a sequence's last token comes one node that starts the next or ends all
    state: Array
    weight: Array  # [node, class]
    target: Array  # [node, class], counted from the next token's first node
    log_entry: Array  # log P(first token | <s>) of each sequence


class Lattice:
    """Rows are the tokens of all sequences, end to end. `log_likelihoods` is [tokens, classes] and already weighted."""

    def __init__(
        self, model: Automaton, words: Array, bounds: Array, events: Array, start_state: int, end_word: int
    ) -> None:
        self._model, self._events, self.shape = model, events, (len(words), len(events) + 1)
        self._graph = _Graph(bounds, *_expand(model, words, bounds, events, start_state, end_word))

    def posteriors(self, log_likelihoods: Array | None = None) -> Array:
        """P(class of each gap | the whole sequence)."""
        likelihoods, _ = self._scaled(log_likelihoods)
        return _smooth(self._graph, likelihoods, _forward(self._graph, likelihoods)[0])

    def filtered(self, log_likelihoods: Array | None = None) -> Array:
        """P(class of each gap | the tokens and likelihoods up to it)."""
        likelihoods, _ = self._scaled(log_likelihoods)
        mass = _forward(self._graph, likelihoods)[0][:-1, None] * self._event_probabilities
        joint = np.add.reduceat(mass, self._graph.first_node[:-2]) * likelihoods
        return joint / joint.sum(axis=1, keepdims=True)

    def viterbi(self, log_likelihoods: Array | None = None) -> Array:
        """The class of each gap on the most probable path."""
        return _best_path(self._graph, self._scaled(log_likelihoods)[0])

    def log_evidence(self, log_likelihoods: Array | None = None) -> Array:
        """For each sequence, the log of the sum over all paths."""
        likelihoods, log_scales = self._scaled(log_likelihoods)
        log_scales += np.log(_forward(self._graph, likelihoods)[1])
        lengths = np.diff(self._graph.bounds)
        sequence = np.repeat(np.arange(len(lengths)), lengths)
        return self._graph.log_entry + np.bincount(sequence, log_scales, len(lengths))

    @cached_property
    def _event_probabilities(self) -> Array:
        return _predict_events(self._model, self._graph.state, self._events)

    def _scaled(self, log_likelihoods: Array | None) -> tuple[Array, Array]:
        """Likelihoods whose largest in each row is 1, and the log of what was divided out."""
        if log_likelihoods is None:
            return np.ones(self.shape), np.zeros(self.shape[0])
        if log_likelihoods.shape != self.shape:
            raise ValueError(f"log likelihoods have shape {log_likelihoods.shape}, not {self.shape}")
        peaks = log_likelihoods[:, 0].astype(np.float64)
        for column in log_likelihoods.T[1:]:  # many times faster than max(axis=1) on so few columns
            np.maximum(peaks, column, out=peaks)
        if not np.isfinite(peaks).all():
            raise ValueError("each gap needs a class with a finite log likelihood, and no NaN")
        return np.exp(np.subtract(log_likelihoods, peaks[:, None], order="C")), peaks


@compiled
def _doubled(array: Array) -> Array:
    return np.concatenate((array, array))


@compiled
def _expand(
    model: Automaton, words: Array, bounds: Array, events: Array, start_state: int, end_word: int
) -> tuple[Array, Array, Array, Array, Array]:
    classes, room = len(events) + 1, 2 * len(words) + 1
    first_node, log_entry = np.zeros(len(words) + 2, np.int64), np.empty(len(bounds) - 1)
    state = np.empty(room, np.int32)
    weight, target = np.empty((room, classes), np.float32), np.empty((room, classes), np.int32)
    for sequence in range(len(log_entry)):
        start, end = bounds[sequence], bounds[sequence + 1]
        log_entry[sequence], entered = step(model, start_state, words[start] if start < end else end_word)
        state[first_node[start]] = entered
        first_node[start + 1] = first_node[start] + 1
        token = start
        while token < end:
            token = _add_arcs(model, words, events, end_word, token, end, first_node, state, weight, target)
            if token < end:
                state, weight, target = _doubled(state), _doubled(weight), _doubled(target)
    nodes = first_node[len(words)]
    return first_node, state[:nodes], weight[:nodes], target[:nodes], log_entry


@inner_loop
def _add_arcs(
    model: Automaton,
    words: Array,
    events: Array,
    end_word: int,
    start: int,
    end: int,
    first_node: Array,
    state: Array,
    weight: Array,
    target: Array,
) -> int:
    """Expand tokens until the sequence ends or the arrays may be full, and return the token reached."""
    for token in range(start, end):
        first, following = first_node[token], first_node[token + 1]
        if following + (following - first) * weight.shape[1] > len(state):
            return token
        last, count = token + 1 == end, 0
        word = end_word if last else words[token + 1]
        for node in range(first, following):
            for label in range(weight.shape[1]):
                log_event, between = 0.0, state[node]
                if label:
                    log_event, between = step(model, between, events[label - 1])
                log_word, reached = step(model, between, word)
                place = 0
                while not last and place < count and state[following + place] != reached:
                    place += 1
                state[following + place] = reached
                count = max(count, place + 1)
                weight[node, label], target[node, label] = max(np.exp(log_event + log_word), _LEAST), place
        first_node[token + 2] = following + count
    return end


@compiled
def _predict_events(model: Automaton, states: Array, events: Array) -> Array:
    probabilities = np.empty((len(states), len(events) + 1), np.float32)
    for node in range(len(states)):
        rest = 1.0
        for label in range(len(events)):
            probability = np.exp(step(model, states[node], events[label])[0])
            probabilities[node, label + 1] = max(probability, _LEAST)
            rest -= probability
        probabilities[node, 0] = max(rest, _LEAST)
    return probabilities


@compiled
def _forward(graph: _Graph, likelihoods: Array) -> tuple[Array, Array]:
    """Each node's probability given all that precedes it, and each token's normaliser."""
    alpha, scales = np.zeros(len(graph.state) + 1), np.empty(len(likelihoods))
    alpha[0] = 1.0
    for token in range(len(likelihoods)):
        following, total = graph.first_node[token + 1], 0.0
        for node in range(graph.first_node[token], following):
            for label in range(likelihoods.shape[1]):
                mass = alpha[node] * graph.weight[node, label] * likelihoods[token, label]
                alpha[following + graph.target[node, label]] += mass
                total += mass
        for node in range(following, graph.first_node[token + 2]):
            alpha[node] /= total
        scales[token] = total
    return alpha, scales


@compiled
def _smooth(graph: _Graph, likelihoods: Array, alpha: Array) -> Array:
    beta, posteriors = np.ones(len(alpha)), np.zeros(likelihoods.shape)
    for token in range(len(likelihoods) - 1, -1, -1):
        following, total = graph.first_node[token + 1], 0.0
        for node in range(graph.first_node[token], following):
            onward = 0.0
            for label in range(likelihoods.shape[1]):
                arc = graph.weight[node, label] * likelihoods[token, label]
                mass = arc * beta[following + graph.target[node, label]]
                posteriors[token, label] += alpha[node] * mass
                onward += mass
            beta[node] = onward
            total += alpha[node] * onward
        for node in range(graph.first_node[token], following):
            beta[node] /= total
        for label in range(likelihoods.shape[1]):
            posteriors[token, label] /= total
    return posteriors


@compiled
def _best_path(graph: _Graph, likelihoods: Array) -> Array:
    onward, choice = np.ones(len(graph.state) + 1), np.zeros(len(graph.state), np.int32)
    for token in range(len(likelihoods) - 1, -1, -1):
        following, peak = graph.first_node[token + 1], 0.0
        for node in range(graph.first_node[token], following):
            onward[node] = 0.0
            for label in range(likelihoods.shape[1]):
                arc = graph.weight[node, label] * likelihoods[token, label]
                mass = arc * onward[following + graph.target[node, label]]
                if mass > onward[node]:
                    onward[node], choice[node] = mass, label
            peak = max(peak, onward[node])
        for node in range(graph.first_node[token], following):
            onward[node] /= peak
    path, node = np.empty(len(likelihoods), np.int64), 0
    for token in range(len(path)):
        path[token] = choice[node]
        node = graph.first_node[token + 1] + graph.target[node, choice[node]]
    return path
