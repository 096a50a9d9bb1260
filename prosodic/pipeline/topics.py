"""Topics for segmented words, and their titles."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import log

import numpy as np

from prosodic.core.arrays import Rows, group_rows
from prosodic.core.transcript import Transcript
from prosodic.features.terms import terms_of
from prosodic.languages.case import capitalised
from prosodic.languages.english import CHATTER
from prosodic.languages.marks import OPENERS, split_mark
from prosodic.languages.tokens import normalise
from prosodic.tagger.runtime import SHIPPED

_TITLE_PHRASES, _PHRASE_WORDS, _OPENING_WORDS = 3, 3, 8


def sentence_topics(words: Transcript, sentences: Sequence[Rows]) -> list[int]:
    """Numbered from 0 in each recording. `sentences` are in conversation order."""
    if not sentences:
        return []
    changes = np.zeros(len(words), dtype=np.int64)
    sizes = np.bincount(words.recording_codes)[words.recording_codes]
    rows = np.flatnonzero((words.tokens != "") & (sizes >= 2 * _SHORTEST_TOPIC))
    if len(rows):
        changes[rows] = _changes_so_far(words.take(rows))
    first = np.array([rows[0] for rows in sentences])
    reached = changes[[rows[len(rows) // 2] for rows in sentences]]
    topics: list[int] = []
    for own in np.split(reached, np.flatnonzero(np.diff(words.recording_codes[first])) + 1):
        topics += (
            np.unique(np.maximum.accumulate(own), return_inverse=True)[1].tolist() if own.any() else [0] * len(own)
        )
    return topics


_SHORTEST_TOPIC = 100


def _changes_so_far(words: Transcript) -> Rows:
    from prosodic.features.topic import talk_stretches, topic_features
    from prosodic.models.cohesion import CohesionModel, pick_peaks

    (model, rule), units = cache(CohesionModel.load)(SHIPPED), talk_stretches(words)
    recordings = group_rows(words.recording_codes[[rows[0] for rows in units]])
    probability, lengths = (
        model.posteriors(topic_features(words, units, recordings))[:, 1],
        np.array(list(map(len, units))),
    )
    decisions, changes = np.zeros(len(units), dtype=np.int64), np.zeros(len(words), dtype=np.int64)
    for members in recordings:
        said = np.cumsum(lengths[members])
        decisions[members[:-1]] = pick_peaks(probability[members[:-1]], said[:-1], rule["threshold"], rule["spacing"])
        decisions[members[np.minimum(said, said[-1] - said) < rule["spacing"]]] = 0
    changes[np.concatenate(units)] = np.repeat(np.cumsum(decisions) - decisions, lengths)
    return changes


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
