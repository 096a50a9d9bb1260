"""Windows of word pieces for fine-tuning an encoder."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Array, Floats, Integers, Mask
from prosodic.core.labels import YES
from prosodic.tagger.heads import Outputs
from prosodic.tagger.pieces import FRAME_PIECES, Speller, Window
from prosodic.tagger.settings import EncoderSettings
from prosodic.tagger.train.degrade import as_recognised
from prosodic.tagger.train.sources import Source, drawn

_LIVE_WINDOWS, _LIVE_PIECES = 0.35, (12, 48)  # short windows, whose last words have little to follow, as in live use
_CLIP_WINDOWS, _CLIP_SENTENCES = 0.5, 3  # after a window, a few whole sentences, as in a short file
_LAST_WORD_WEIGHTS = (1.5, 2.0, 2.5)


class _Example(NamedTuple):
    window: Window
    wanted: Floats


def encoder_batches(
    number: int, speller: Speller, sources: Sequence[Source], outputs: Outputs, settings: EncoderSettings
) -> list[list[Array]]:
    """Each batch is pieces, their mask, each word's first and last place among them all, and the words' targets."""
    rng = np.random.default_rng([settings.seed, number])
    examples: list[_Example] = []
    for source, rows in drawn(sources, number, settings.round_words, settings.seed):
        words, _ = as_recognised(source.transcript.take(rows), rng, settings.degradation)
        codes, tokens = words.token_codes
        spelled, wanted = speller.spell(tokens)[codes], source.targets(words, outputs)
        ends = words.label("sentence") == YES
        opens, closes = source.edges(rows)
        for stream in words.streams.values():
            for first, stop, is_clip in _cuts(spelled[stream], ends[stream], settings.width, rng):
                part = stream[first:stop]
                window_closes = is_clip or (closes and stop == len(stream))
                window = speller.window(spelled[part], is_clip or (opens and first == 0), window_closes)
                examples.append(_Example(window, wanted[part] if window_closes else _stressing_the_last(wanted[part])))
    batches = [_stacked(group) for group in _of_like_length(examples, settings.batch * settings.width, rng)]
    return [batches[index] for index in rng.permutation(len(batches))]


def _cuts(spelled: Integers, ends: Mask, width: int, rng: Generator) -> Iterator[tuple[int, int, bool]]:
    """The words of each window, and whether it is whole sentences that pose as a file of their own."""
    reached = np.concatenate([[0], np.cumsum((spelled >= 0).sum(axis=1))])
    sentence_starts, first = np.flatnonzero(ends) + 1, 0

    def furthest(start: int, pieces: int) -> int:
        return max(int(reached.searchsorted(reached[start] + pieces - FRAME_PIECES, side="right")) - 1, start + 1)

    while first < len(spelled):
        pieces = min(int(rng.integers(*_LIVE_PIECES)), width) if rng.random() < _LIVE_WINDOWS else width
        stop = furthest(first, pieces)
        yield first, stop, False
        first = stop
        edges = sentence_starts[sentence_starts.searchsorted(first) :][: 2 + rng.integers(_CLIP_SENTENCES)]
        if rng.random() < _CLIP_WINDOWS and len(edges) > 1 and edges[-1] <= furthest(edges[0], width // 3):
            yield int(edges[0]), int(edges[-1]), True
            first = int(edges[-1])


def _stressing_the_last(wanted: Floats) -> Floats:
    weights = np.concatenate([np.ones(len(wanted)), _LAST_WORD_WEIGHTS])[-len(wanted) :]
    return (wanted * weights[:, None]).astype(wanted.dtype)


def _of_like_length(examples: list[_Example], pieces: int, rng: Generator) -> Iterator[list[_Example]]:
    """Lengths are blurred a little, so that a batch draws on all sources."""
    lengths = np.array([len(example.window.pieces) for example in examples])
    group: list[_Example] = []
    for index in np.argsort(-lengths + 4 * rng.random(len(lengths))):
        group.append(examples[index])
        if len(group) * len(group[0].window.pieces) >= 0.97 * pieces:
            yield group
            group = []
    if group:
        yield group


def _stacked(group: list[_Example]) -> list[Array]:
    width = max(len(example.window.pieces) for example in group)
    pieces, mask = np.zeros((2, len(group), width), dtype=np.int64)
    for row, (window, _) in enumerate(group):
        pieces[row, : len(window.pieces)], mask[row, : len(window.pieces)] = window.pieces, 1
    first = np.concatenate([row * width + window.first for row, (window, _) in enumerate(group)])
    last = np.concatenate([row * width + window.last for row, (window, _) in enumerate(group)])
    return [pieces, first, last, mask, np.concatenate([example.wanted for example in group])]
