"""Windows of words and their features, for training a tagger."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Array, Floats, Rows
from prosodic.core.transcript import Transcript
from prosodic.tagger.heads import Outputs, head_of, output_slices
from prosodic.tagger.inputs import input_matrix
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.settings import TaggerSettings
from prosodic.tagger.train.degrade import as_recognised, degrade_times
from prosodic.tagger.train.sources import Source, drawn
from prosodic.tagger.windows import sequences
from prosodic.tagger.words import WordEncoder, WordPieces

_EDGE_PADDING = 8
_SENTENCE_WEIGHT = 4  # words


def tagger_batches(
    number: int, tagger: Tagger, sources: Sequence[Source], settings: TaggerSettings
) -> list[list[Array]]:
    """Each batch is what was said, the features, and the targets."""
    rng, shape = np.random.default_rng([settings.seed, number]), tagger.description
    parts: list[tuple[Array, Floats, Floats]] = []
    for source, rows in drawn(sources, number, settings.round_words, settings.seed):
        words, origin = source.transcript.take(rows), np.arange(len(rows))
        if isinstance(tagger.words, WordPieces):
            words, origin = as_recognised(words, rng, settings.degradation)
            said = tagger.words.spell(words.token_codes[1])[np.append(words.token_codes[0], -1)]
        else:
            assert source.vectors is not None
            said = _padded(source.vectors[rows])
        words = degrade_times(words, rng, settings.degradation)
        wanted = source.targets(words, shape.outputs)
        if source.lessons is not None:
            kept = origin >= 0
            wanted[kept] = _blended(wanted[kept], source.lessons[rows[origin[kept]]], shape.outputs, settings)
        sentences = words.labelled_sentences() if shape.given_sentences else None
        for sentence in sentences or ():  # each counts about the same, however long
            wanted[sentence] *= _SENTENCE_WEIGHT / len(sentence)
        grid = _grid(sequences(words, sentences), settings.width, rng)
        features = input_matrix(words, shape.inputs, tagger.statistics, sentences)
        parts.append((said[grid], features[grid], _padded(wanted)[grid]))
    if not parts:
        return []
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = rng.permutation(len(columns[0]))
    return [[column[rows] for column in columns] for rows in np.split(order, range(0, len(order), settings.batch)[1:])]


def _padded(values: Floats) -> Floats:
    return np.concatenate([values, np.zeros_like(values[:1])])


def _grid(whole: list[Rows], width: int, rng: Generator) -> Rows:
    """The sequences, cut at random into windows. Short ones share a window, with padding between them."""
    gap = np.full(_EDGE_PADDING, -1)
    rows = np.concatenate([part for sequence in whole for part in (gap, sequence)])
    lead = int(rng.integers(width)) if len(rows) > width else 0
    return np.pad(rows, (lead, -(lead + len(rows)) % width), constant_values=-1).reshape(-1, width)


def _blended(wanted: Floats, lesson: Floats, outputs: Outputs, settings: TaggerSettings) -> Floats:
    """The teacher's share of the target, or all of it where there is no label."""
    slices = output_slices(outputs)
    ends = [lesson[:, columns.stop - 1] for name, columns in slices.items() if head_of(name) == "sentence"]
    for output, columns in slices.items():
        share = np.where(wanted[:, columns].any(axis=1), settings.teacher_share, 1.0)
        if ends and head_of(output) in ("ending", "paragraph", "story"):  # they mean nothing inside a sentence
            share = np.minimum(share, np.max(ends, axis=0))
        wanted[:, columns] = (1 - settings.teacher_share) * wanted[:, columns] + share[:, None] * lesson[:, columns]
    return wanted


def encoded(sources: Sequence[Source], encoder: WordEncoder, settings: TaggerSettings) -> list[Source]:
    """A sample of each source, spoiled once and for all, with the encoder's output. Only its times will vary."""
    rng, found = np.random.default_rng(settings.seed), []
    for source, passages in _samples(sources, settings):
        spoiled = [as_recognised(source.transcript.take(rows), rng, settings.degradation)[0] for rows in passages]
        vectors = [np.empty((len(words), encoder.columns), dtype=np.float16) for words in spoiled]
        for rows, words, own in zip(passages, spoiled, vectors, strict=True):
            spelled = encoder.speller.spell(words.token_codes[1])[words.token_codes[0]]
            for stream in words.streams.values():
                own[stream] = encoder.encode(spelled[stream], *source.edges(rows))
        found.append(replace(source, transcript=_apart(spoiled), vectors=np.concatenate(vectors)))
    return found


def taught(sources: Sequence[Source], teacher: Tagger, settings: TaggerSettings) -> list[Source]:
    """A like sample of each source, with the teacher's probabilities. Together they weigh as much as the sources."""
    found, samples = [], _samples([replace(source, share=1) for source in sources], settings)
    weight = sum(source.share for source in sources) / sum(len(rows) for _, passages in samples for rows in passages)
    for source, passages in samples:
        words = _apart([source.transcript.take(rows) for rows in passages])
        posteriors = teacher.posteriors(teacher.logits(words, excerpt=not source.edges(passages[0])[1]))
        lessons = np.hstack(list(posteriors.values())).astype(np.float16)
        found.append(replace(source, transcript=words, share=weight * len(words), lessons=lessons))
    return found


def _samples(sources: Sequence[Source], settings: TaggerSettings) -> list[tuple[Source, list[Rows]]]:
    chosen: dict[int, dict[int, Rows]] = {id(source): {} for source in sources}
    for source, rows in drawn(sources, 0, settings.sampled_words, settings.seed + 1):
        chosen[id(source)][int(rows[0])] = rows
    return [(source, list(chosen[id(source)].values())) for source in sources]


def _apart(passages: list[Transcript]) -> Transcript:
    """Each passage as a recording of its own."""
    names = np.repeat(np.arange(len(passages)).astype(str).astype(object), [len(words) for words in passages])
    return replace(Transcript.concatenate(passages), recording=names)
