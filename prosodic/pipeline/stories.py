"""Where one voice moves on to another story: the tagger's `story` head, and a dip in what the words have in common."""

import numpy as np

from prosodic.core.arrays import Floats, Probabilities, Rows, best_apart
from prosodic.core.transcript import Transcript
from prosodic.features.terms import terms_of
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.words import WordEncoder

# Chosen on the dev bulletins.
_REACH, _SHORTEST = 80, 40  # words: compared on each side of a gap, and in a story
_THRESHOLD = 0.3
_BLOCK = 20_000  # words whose vectors are in memory at once
_MOST_TURNS = 0.02  # changes of speaker for each word; a meeting has several times as many


def is_narrated(words: Transcript) -> bool:
    return bool(np.count_nonzero(np.diff(words.stream_codes)) <= _MOST_TURNS * len(words))


def story_ends(words: Transcript, ends: Rows, story: Probabilities, tagger: Tagger | None) -> Rows:
    """Those of `ends`, the last words of one recording's sentences, that also end a story."""
    odds = np.log(story[ends] + 1e-9) - np.log(1 - story[ends] + 1e-6)
    if tagger and isinstance(tagger.words, WordEncoder):
        odds -= _cohesion(words, tagger.words)[ends]
    has_room = (ends >= _SHORTEST) & (ends < len(words) - _SHORTEST)
    return ends[best_apart(odds, has_room & (odds > np.log(_THRESHOLD / (1 - _THRESHOLD))), ends, _SHORTEST)]


def _cohesion(words: Transcript, encoder: WordEncoder) -> Floats:
    """How alike the content words before and after each gap are, in standard deviations."""
    codes, tokens = words.token_codes
    spelled, is_content = encoder.speller.spell(tokens), np.array(list(map(bool, terms_of(tokens))))
    parts = []
    for first in range(0, len(words), _BLOCK):
        start = max(first - _REACH, 0)
        own = codes[start : first + _BLOCK + _REACH]
        meanings = encoder.encode(spelled[own], opens=True, closes=True, output="meanings")
        parts.append(_cosines(meanings, is_content[own])[first - start :][:_BLOCK])
    cosine = np.concatenate(parts)
    standard: Floats = (cosine - cosine.mean()) / (cosine.std() + 1e-6)
    return standard


def _cosines(meanings: Floats, is_content: Floats) -> Floats:
    centred = meanings - is_content @ meanings / max(is_content.sum(), 1)
    centred *= (is_content / (np.linalg.norm(centred, axis=1) + 1e-6))[:, None]
    total, gaps = np.vstack([0 * centred[:1], centred.cumsum(axis=0)]), np.arange(1, len(centred) + 1)
    before = total[gaps] - total[(gaps - _REACH).clip(0)]
    after = total[(gaps + _REACH).clip(max=len(centred))] - total[gaps]
    cosines: Floats = (before * after).sum(axis=1) / (
        np.linalg.norm(before, axis=1) * np.linalg.norm(after, axis=1) + 1e-6
    )
    return cosines
