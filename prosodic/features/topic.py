"""Cues to a change of topic after each stretch of talk: cohesion, cue words, silence and who is speaking."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.ndimage import maximum_filter1d
from scipy.sparse import csr_array

from prosodic.core.arrays import Array, factorise
from prosodic.core.dataset import Table
from prosodic.core.transcript import SPURT_PAUSE, Transcript
from prosodic.features.pause import pause_after
from prosodic.features.terms import terms_of

_LONGEST_STRETCH = 60  # words
_COHESION_WORDS = (60, 200, 600)
_ACTIVITY_WORDS = (40, 150, 500)
_IDF_BLOCK = 150  # words
_CHUNK = 2000  # gaps whose windows are in memory at once
_OPENERS = {
    "okay": "okay alright right good great",
    "so": "so",
    "anyway": "anyway anyhow now next",
    "filler": "um uh well",
    "link": "and but because cuz or which",
    "response": "yeah uhhuh yes no oh hmm",
}
_CUES = {
    "agenda": "agenda topic item next move else another other anyway",
    "proposal": "let's should shall wanna wanted talk about",
    "closing": "okay alright good great thanks done",
    "anaphor": "it that they it's that's they're",
    "digits": "digits transcript",
}


def talk_stretches(transcript: Transcript, longest: int = _LONGEST_STRETCH) -> list[Array]:
    """Each speaker's runs of words between pauses, in conversation order. No label is used."""
    ends = pause_after(transcript) >= SPURT_PAUSE
    following = transcript.neighbour(1)
    ends |= np.isnan(transcript.start) & (following != np.arange(len(transcript)) + 1)
    pieces = [
        rows[first : first + longest] for rows in transcript.sentences(ends) for first in range(0, len(rows), longest)
    ]
    return transcript.in_conversation_order(pieces)


def term_counts(transcript: Transcript, units: Sequence[Array]) -> tuple[csr_array, list[str]]:
    """Units by stemmed content words. The first term stands for no word and is never counted."""
    codes, tokens = transcript.token_codes
    term_codes, terms = factorise(["", *terms_of(tokens)])
    counts = _count(term_codes[1:][codes], units, len(terms))
    counts.data[counts.indices == 0] = 0
    counts.eliminate_zeros()
    return counts, terms


def _count(codes: Array, units: Sequence[Array], width: int) -> csr_array:
    owners = np.repeat(np.arange(len(units), dtype=np.int32), [len(rows) for rows in units])
    columns = codes[np.concatenate(units)].astype(np.int32)
    return csr_array((np.ones(len(owners)), (owners, columns)), shape=(len(units), width))


def topic_features(transcript: Transcript, units: Sequence[Array], recordings: Sequence[Array]) -> Table:
    """A row for the gap after each unit. `recordings` lists each recording's units, consecutively."""
    terms, parts = term_counts(transcript, units)[0], []
    for members in recordings:
        rows = np.concatenate([units[index] for index in members])
        edges = np.cumsum([0, *(len(units[index]) for index in members)])
        talk = transcript.take(rows)
        columns = dict([*_cohesion(terms[members], edges), *_cues(talk, edges), *_activity(talk, edges)])
        parts.append(Table.of(columns, len(members)))
    return Table(parts[0].names, np.vstack([part.values for part in parts]))


def _similarity(counts: csr_array, edges: Array, words: int) -> Array:
    """The cosine between the `words` words before each gap and those after it."""
    gaps = np.arange(1, len(edges))
    first = np.minimum(np.searchsorted(edges, edges[1:] - words), gaps - 1)
    last = np.searchsorted(edges, edges[1:] + words).clip(max=len(gaps))
    cosines = []
    for part in np.array_split(gaps - 1, len(gaps) // _CHUNK + 1):
        before, after = (_window_sums(counts, *bounds) for bounds in ((first[part], part + 1), (part + 1, last[part])))
        norms = np.sqrt((before * before).sum(axis=1) * (after * after).sum(axis=1))
        cosines.append((before * after).sum(axis=1) / np.where(norms > 0, norms, np.nan))
    return np.concatenate(cosines)


def _window_sums(counts: csr_array, first: Array, last: Array) -> csr_array:
    pointers = np.cumsum([0, *(last - first)])
    columns = np.arange(pointers[-1]) - np.repeat(pointers[:-1] - first, last - first)
    return csr_array((np.ones(len(columns)), columns, pointers), shape=(len(first), counts.shape[0])) @ counts


def _cohesion(counts: csr_array, edges: Array) -> Iterator[tuple[str, Array]]:
    blocks = np.unique(np.searchsorted(edges[:-1], np.arange(0, edges[-1], _IDF_BLOCK)).clip(max=len(edges) - 2))
    spread = (_window_sums(counts, blocks, np.append(blocks[1:], len(edges) - 1)) > 0).sum(axis=0)
    weighted = csr_array(counts * (np.log((len(blocks) + 1) / (spread + 1)) * (counts.sum(axis=0) > 1)))
    for words in _COHESION_WORDS:
        cosine = np.sqrt(_similarity(weighted, edges, words))
        filled = np.nan_to_num(cosine, nan=np.nanmean(np.append(cosine, 0)))
        reach = max(round(words * len(filled) / edges[-1]), 1)
        peaks = [maximum_filter1d(filled, 2 * reach + 1, origin=shift, mode="nearest") for shift in (reach, -reach)]
        yield f"lm.cohesion{words}.z", (filled - filled.mean()) / (filled.std() + 1e-6)
        yield f"lm.cohesion{words}.depth", (np.minimum(*peaks) - filled) / (filled.std() + 1e-6)
    by_term = counts.tocsc()
    used = np.diff(by_term.indptr) > 1
    for name, units in (("new", by_term.indptr[:-1][used]), ("dropped", by_term.indptr[1:][used] - 1)):
        at_word = np.bincount(edges[by_term.indices[units]], minlength=edges[-1])
        yield f"lm.{name}_terms.change", _rate(at_word, edges, 200) - _rate(at_word, edges, -200)


def _rate(values: Array, edges: Array, words: int) -> Array:
    """The mean over so many words after each gap, or before it if negative."""
    total, other = np.cumsum(np.append(0, values)), (edges[1:] + words).clip(0, len(values))
    rate: Array = (total[other] - total[edges[1:]]) / words
    return rate


def _cues(talk: Transcript, edges: Array) -> Iterator[tuple[str, Array]]:
    codes, tokens = talk.token_codes

    def among(words: str) -> Array:
        return np.isin(tokens, words.split())[codes]

    for name, words in _OPENERS.items():
        yield f"lm.opens_{name}.flag", np.append(among(words)[edges[1:-1]], False)
    for name, words in _CUES.items():
        yield f"lm.{name}_after.rate", np.sqrt(_rate(among(words), edges, 25))
        yield f"lm.{name}_before.rate", np.sqrt(np.abs(_rate(among(words), edges, -15)))
    yield "lm.so_after.rate", _rate(among("so"), edges, 4)
    yield "lm.from_start.log", np.log(edges[1:].clip(20, 600))
    yield "lm.to_end.log", np.log((edges[-1] - edges[1:]).clip(20, 600))


def _activity(talk: Transcript, edges: Array) -> Iterator[tuple[str, Array]]:
    lead = np.append(0, talk.start[1:] - np.fmax.accumulate(talk.end)[:-1])  # negative inside another's talk
    silence = np.log1p(np.nan_to_num(lead).clip(0, 10))
    yield "pause.silence_after.log", np.append(np.log1p(lead[edges[1:-1]].clip(0, 10)), np.nan)
    for words in (10, 40):
        yield f"pause.silence_after.words{words}", _rate(silence, edges, words)
        yield f"pause.silence_before.words{words}", _rate(silence, edges, -words)
    changes = np.append(False, np.diff(talk.stream_codes) != 0)
    for name, values in (("overlap", lead < 0), ("changes", changes)):
        yield f"turn.{name}_after.rate", np.sqrt(_rate(values, edges, 60))
        yield f"turn.{name}_before.rate", np.sqrt(np.abs(_rate(values, edges, -40)))
    yield "turn.next_length.log", np.append(np.log(np.diff(edges)[1:]), 0)
    speakers = _count(talk.stream_codes, np.split(np.arange(len(talk)), edges[1:-1]), len(talk.streams))
    for words in _ACTIVITY_WORDS:
        yield f"turn.same_speakers.words{words}", _similarity(speakers, edges, words)
