"""Topics for segmented words, and their titles."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log
from typing import TYPE_CHECKING

import numpy as np

from prosodic.core.arrays import Probabilities, Rows
from prosodic.core.transcript import Transcript
from prosodic.features.terms import terms_of
from prosodic.languages.case import capitalised
from prosodic.languages.english import CHATTER
from prosodic.languages.marks import OPENERS, split_mark
from prosodic.languages.tokens import normalise
from prosodic.pipeline.stories import is_narrated, story_ends
from prosodic.tagger.runtime import SHIPPED, Tagger

if TYPE_CHECKING:
    from prosodic.models.cohesion import CohesionModel

_FEWEST_WORDS = 200  # of a recording that has several topics
_TITLE_PHRASES, _PHRASE_WORDS, _OPENING_WORDS = 3, 3, 8


def sentence_topics(
    words: Transcript, sentences: Sequence[Rows], story: Probabilities, tagger: Tagger | None
) -> list[int]:
    """Numbered from 0 in each recording. `sentences` are in conversation order."""
    if not sentences:
        return []
    changes, closes = np.zeros(len(words), dtype=np.int64), np.zeros(len(words), dtype=bool)
    closes[[rows[words.tokens[rows] != ""][-1:].max(initial=rows[0]) for rows in sentences]] = True
    for rows in (rows[words.tokens[rows] != ""] for rows in words.recordings.values()):
        if len(rows) >= _FEWEST_WORDS:
            ends = _topic_ends(words.take(rows), np.flatnonzero(closes[rows]), story[rows], tagger)
            changes[rows] = np.sort(ends).searchsorted(np.arange(len(rows)))
    first = np.array([rows[0] for rows in sentences])
    reached = np.array([changes[rows[len(rows) // 2]] for rows in sentences])
    topics: list[int] = []
    for own in np.split(reached, np.flatnonzero(np.diff(words.recording_codes[first])) + 1):
        topics += np.unique(np.maximum.accumulate(own), return_inverse=True)[1].tolist()
    return topics


def _topic_ends(words: Transcript, sentence_ends: Rows, story: Probabilities, tagger: Tagger | None) -> Rows:
    """In one recording. The cohesion model knows conversation, and also serves where a narrator marks no story."""
    model, rule = _cohesion_model()
    told = story_ends(words, sentence_ends, story, tagger) if is_narrated(words) and story.any() else sentence_ends[:0]
    edges = np.concatenate([[0], told, [len(words)]])
    if np.diff(edges).max() < 2 * rule["spacing"]:
        return told
    found = _cohesion_ends(words, model, rule)
    following = edges.searchsorted(found).clip(1)
    room = np.minimum(found - edges[following - 1], edges[following] - found)
    return np.concatenate([told, found[room >= rule["spacing"]]])


@cache
def _cohesion_model() -> tuple["CohesionModel", dict[str, float]]:
    from prosodic.models.cohesion import CohesionModel

    return CohesionModel.load(SHIPPED)


def _cohesion_ends(words: Transcript, model: "CohesionModel", rule: dict[str, float]) -> Rows:
    from prosodic.features.topic import talk_stretches, topic_features
    from prosodic.models.cohesion import pick_peaks

    units = talk_stretches(words)
    probability = model.posteriors(topic_features(words, units, [np.arange(len(units))]))[:-1, 1]
    said = np.cumsum(list(map(len, units)))[:-1]
    changes = np.flatnonzero(pick_peaks(probability, said, rule["threshold"], rule["spacing"]))
    return np.array([units[index + 1][0] - 1 for index in changes], dtype=np.int64)


def titles(topics: Sequence[Sequence[str]]) -> list[str]:
    """For each topic of a recording, given its written words: the phrases that it has often and the others seldom."""
    phrases = [Counter(_phrases(words)) for words in topics]
    terms = [Counter(term for (own, _), count in found.items() for term in own * count) for found in phrases]
    spread = Counter(term for found in terms for term in found)
    return [
        _title(found, {term: log(1 + count) * log((len(topics) + 1) / spread[term]) for term, count in counts.items()})
        or " ".join(words[:_OPENING_WORDS])
        for words, found, counts in zip(topics, phrases, terms, strict=True)
    ]


def _phrases(words: Sequence[str]) -> list[tuple[tuple[str, ...], str]]:
    """Every run of up to a few content words that no mark parts, as its terms and its spelling."""
    terms, parts = terms_of(list(map(normalise, words))), list(map(split_mark, words))
    found = []
    for first in range(len(words)):
        for last in range(first, min(first + _PHRASE_WORDS, len(words))):
            if not terms[last] or parts[last].core.lower() in CHATTER or (last > first and parts[last - 1].marks):
                break
            found.append(
                (tuple(terms[first : last + 1]), " ".join(part.core.strip(OPENERS) for part in parts[first : last + 1]))
            )
    return found


def _title(phrases: Counter[tuple[tuple[str, ...], str]], weights: dict[str, float]) -> str:
    repeats = Counter[tuple[str, ...]]()
    for (terms, _), count in phrases.items():
        repeats[terms] += count

    def worth(phrase: tuple[tuple[str, ...], str]) -> float:
        """A longer phrase counts in full only if it recurs, and a name counts extra."""
        terms, spelling = phrase
        total = sum(map(weights.__getitem__, terms)) / (1 if repeats[terms] > 1 else len(terms) ** 0.9)
        return total * (1.3 if spelling.split()[-1][:1].isupper() else 1) + phrases[phrase] / 1000

    chosen: list[str] = []
    used: set[str] = set()
    for terms, spelling in sorted(phrases, key=worth, reverse=True):
        if used.isdisjoint(terms) and len(chosen) < _TITLE_PHRASES:
            chosen.append(spelling)
            used.update(terms)
    return capitalised(", ".join(chosen))
