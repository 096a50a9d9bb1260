"""A back-off N-gram model as a deterministic automaton, whose states are its N-grams."""

from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.compiled import compiled
from prosodic.formats.arpa import Section

ROOT = 0  # the empty history; the unigram of word w is node w + 1
_LN10 = np.log(10.0)

# For code that allocates nothing. Otherwise numba counts references to each of the automaton's arrays at each step.
inner_loop = compiled(_nrt=False, forceinline=True)


class Level(NamedTuple):
    """The N-grams of one length, sorted by key: (index of the prefix one level down) * vocabulary size + last word."""

    keys: Array
    log_probability: Array  # natural; NaN for an N-gram that is listed only as a prefix
    log_backoff: Array


class Automaton(NamedTuple):
    word: Array
    first_child: Array  # the children of node i are first_child[i]:first_child[i + 1], sorted by word
    suffix: Array  # the longest proper suffix that is a node
    state: Array  # the shortest suffix that predicts as this node does
    log_probability: Array
    log_backoff: Array
    level_ends: Array

    @classmethod
    def of(cls, levels: list[Level]) -> "Automaton":
        size = len(levels[0].keys)
        ends = np.cumsum([1, *(len(level.keys) for level in levels)])
        prefix_starts = [ROOT, *ends[:-2]]
        parent = np.concatenate([[-1], *(lv.keys // size + s for lv, s in zip(levels, prefix_starts, strict=True))])
        log_backoff = np.concatenate([[0.0], *(level.log_backoff for level in levels)])
        log_backoff[ends[-2] :] = 0.0  # the longest N-grams are never histories
        automaton = cls(
            np.concatenate([[-1], *(level.keys % size for level in levels)]).astype(np.int32),
            np.concatenate([[1], 1 + np.cumsum(np.bincount(parent[1:], minlength=len(parent)))]).astype(np.int32),
            np.zeros(len(parent), dtype=np.int32),
            np.zeros(len(parent), dtype=np.int32),
            np.concatenate([[0.0], *(level.log_probability for level in levels)]),
            log_backoff,
            ends,
        )
        _link(automaton, parent)
        return automaton

    @classmethod
    def from_sections(cls, sections: list[Section], size: int) -> "Automaton":
        """Pruned models may lack the prefix of an N-gram, so each level also takes the prefixes of those above."""
        levels = []
        places = [np.zeros(len(section.grams), dtype=np.int64) for section in sections]
        for n, section in enumerate(sections):
            wanted = [place * size + s.grams[:, n] for place, s in zip(places, sections[n:], strict=True)]
            keys = np.sort(np.concatenate(wanted), kind="stable")  # quick on runs that are sorted already
            keys = keys[np.diff(keys, prepend=-1) > 0]
            own, *places = (np.searchsorted(keys, some) for some in wanted)
            level = Level(keys, np.full(len(keys), np.nan), np.zeros(len(keys)))
            level.log_probability[own] = section.log_probability * _LN10
            level.log_backoff[own] = section.log_backoff * _LN10
            levels.append(level)
        return cls.of(levels)

    def sections(self) -> list[Section]:
        sections = []
        grams, previous = np.empty((1, 0), dtype=np.int32), ROOT
        for start, end in zip(self.level_ends[:-1], self.level_ends[1:], strict=True):
            prefixes = np.repeat(grams, np.diff(self.first_child[previous : start + 1]), axis=0)
            grams, previous = np.column_stack([prefixes, self.word[start:end]]), start
            sections.append(
                Section(grams, self.log_probability[start:end] / _LN10, self.log_backoff[start:end] / _LN10)
            )
        return sections


@inner_loop
def _find(model: Automaton, node: int, word: int) -> tuple[float, int]:
    """The longest N-gram that ends the history `node` plus `word`, and the back-off weights on the way to it."""
    log_backoff = 0.0
    found = word + 1
    while node != ROOT:
        low, count = model.first_child[node], model.first_child[node + 1] - model.first_child[node]
        while count > 1:
            half = count >> 1
            low += half if model.word[low + half] <= word else 0
            count -= half
        if count == 1 and model.word[low] == word:
            found = low
            break
        log_backoff += model.log_backoff[node]
        node = model.suffix[node]
    return log_backoff, found


@inner_loop
def step(model: Automaton, state: int, word: int) -> tuple[float, int]:
    """log P(word | state), and the state after it."""
    log_backoff, node = _find(model, state, word)
    return log_backoff + model.log_probability[node], model.state[node]


@compiled
def _link(model: Automaton, parent: Array) -> None:
    for node in range(1, len(parent)):
        if parent[node] != ROOT:
            log_backoff, suffix = _find(model, model.suffix[parent[node]], model.word[node])
            model.suffix[node] = suffix
            if np.isnan(model.log_probability[node]):
                backed_off = model.log_backoff[parent[node]] + log_backoff + model.log_probability[suffix]
                model.log_probability[node] = backed_off
        matters = model.first_child[node] < model.first_child[node + 1] or model.log_backoff[node] != 0.0
        model.state[node] = node if matters else model.state[model.suffix[node]]


@compiled
def score_words(model: Automaton, words: Array, bounds: Array, start_state: int, end_word: int) -> Array:
    """The log probability of each word, and of the end of each sequence after its words."""
    scores = np.empty(len(words) + len(bounds) - 1)
    for sequence in range(len(bounds) - 1):
        state = start_state
        for place in range(bounds[sequence], bounds[sequence + 1] + 1):
            word = words[place] if place < bounds[sequence + 1] else end_word
            scores[place + sequence], state = step(model, state, word)
    return scores
