"""Gathering decided words into sentences, with their acts and paragraphs."""

from collections.abc import Sequence
from statistics import mode

import numpy as np

from prosodic.core.arrays import Mask, Probabilities, Rows, Strings, best_apart
from prosodic.core.errors import InputError
from prosodic.core.labels import YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.document import Sentence, joined, optional
from prosodic.pipeline.cuts import forced_cuts
from prosodic.pipeline.score import Scores
from prosodic.tagger.runtime import pooled_posteriors

_SHORTEST_PARAGRAPH, _LONGEST_PARAGRAPH = 30, 150  # words, where the sentences and turns allow


def sentence_rows(words: Transcript, ends: Mask, text: Strings) -> list[Rows]:
    """In the order in which they began. One that is cleaned away altogether is no sentence."""
    groups = words.sentences(ends)
    if not text.all():
        groups = [rows for rows in groups if any(text[rows])]
    return sorted(groups, key=lambda rows: rows[0])


def gather(timed: Transcript, groups: list[Rows], text: Strings, spaced: Mask, forced: Mask) -> list[Sentence]:
    """A sentence that runs over a diariser's slip takes its commonest speaker."""
    if not groups:
        return []
    rows, lengths = np.concatenate(groups), np.array(list(map(len, groups)))
    firsts, lasts = np.cumsum(lengths) - lengths, rows[np.cumsum(lengths) - 1]
    # Silence and noise do not stretch a sentence, unless they are all of it.
    heard = timed.tokens[rows] != ""
    heard |= np.repeat(~np.logical_or.reduceat(heard, firsts), lengths)
    start = np.fmin.reduceat(np.where(heard, timed.start[rows], np.nan), firsts)
    end = np.fmax.reduceat(np.where(heard, timed.end[rows], np.nan), firsts)
    speakers, streams = timed.speaker[lasts], timed.stream_codes[rows]
    for index in np.flatnonzero(np.minimum.reduceat(streams, firsts) != np.maximum.reduceat(streams, firsts)):
        speakers[index] = mode(timed.speaker[groups[index]])
    texts = [joined(text, spaced, group) for group in groups]
    columns = optional(start), optional(end), speakers, timed.recording[lasts], forced[lasts].tolist()
    return [
        Sentence(
            text=said, start=first, end=last, speaker=speaker or None, recording=name, forced=cut, act=None, topic=None
        )
        for said, first, last, speaker, name, cut in zip(texts, *columns, strict=True)
    ]


def sentence_acts(groups: Sequence[Rows], scores: Scores, scored: Mask) -> list[str | None]:
    """None for a sentence that the model did not read."""
    if not scored.any() or not groups:
        return [None] * len(groups)
    if "dialog-act" not in scores.posteriors:
        raise InputError("this model does not mark dialog acts", "Leave out --model: the shipped ones do.")
    pooled = pooled_posteriors(np.where(scored[:, None], scores.posteriors["dialog-act"], 1), groups)
    names = np.array([*scores.classes["dialog-act"], None], dtype=object)
    return list(names[np.where(np.ptp(pooled, axis=1) > 0, pooled.argmax(axis=1), -1)])


def sentence_paragraphs(
    words: Transcript, sentences: Sequence[Sentence], groups: Sequence[Rows], scores: Scores
) -> list[int]:
    """Numbered from 0 in each recording. A new speaker or topic begins one, and finished text keeps its own."""
    lasts = np.array([rows[-1] for rows in groups], dtype=np.int64)
    given = words.label(notes.BREAK)[lasts] == notes.PARAGRAPH
    finished = (words.label(notes.FINISHED)[lasts] == YES) & (words.label(notes.BREAK)[lasts] != notes.LINE)
    probability, reached = scores.of("paragraph")[lasts], np.cumsum([len(rows) for rows in groups])
    keys = [(sentence.recording, sentence.speaker, sentence.topic) for sentence in sentences]
    closes = np.array([key != following for key, following in zip(keys, [*keys[1:], None], strict=True)], dtype=bool)
    closes |= given & finished
    first = 0
    for last in np.flatnonzero(closes).tolist():
        turn = slice(first, last + 1)
        if not (finished[turn].all() and given[last]):
            edges = np.concatenate([[reached[first] - len(groups[first])], reached[turn]])
            closes[first + _paragraph_cuts(probability[turn], edges)] = True
        first = last + 1
    numbers, number = [], 0
    for index, sentence in enumerate(sentences):
        number = (
            number + int(closes[index - 1]) if index and sentences[index - 1].recording == sentence.recording else 0
        )
        numbers.append(number)
    return numbers


def _paragraph_cuts(probability: Probabilities, edges: Rows) -> Rows:
    """The likeliest breaks first, each leaving enough words on both sides; then whatever keeps paragraphs short."""
    if edges[-1] - edges[0] < 2 * _SHORTEST_PARAGRAPH:
        return edges[:0]
    wanted = probability >= 0.5
    wanted[forced_cuts(probability, edges[:-1] * 1.0, edges[1:] * 1.0, np.inf, _LONGEST_PARAGRAPH)] = True
    has_room = (edges[1:] - edges[0] >= _SHORTEST_PARAGRAPH) & (edges[-1] - edges[1:] >= _SHORTEST_PARAGRAPH)
    return best_apart(probability, wanted & has_room, edges[1:], _SHORTEST_PARAGRAPH)
