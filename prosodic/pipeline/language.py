"""The language of each recording: as the user says, else as its file says, else by the look of its words."""

import numpy as np

from prosodic.core.arrays import Mask
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.languages import english
from prosodic.languages.other import UNKNOWN, english_odds, is_english, looks_english

_NO_LANGUAGE = (UNLABELLED, UNKNOWN, "", "auto", "multi", "unknown")


def languages_of(words: Transcript, given: str | None) -> dict[str, str]:
    if given:
        return dict.fromkeys(words.recordings, given)
    codes, tokens = words.token_codes
    odds = np.bincount(words.recording_codes, np.array([english_odds(token) for token in tokens])[codes])
    stated, found = words.labels.get(notes.LANGUAGE), {}
    for (name, rows), summed in zip(words.recordings.items(), odds.tolist(), strict=True):
        own = UNLABELLED if stated is None else stated[rows[len(rows) // 2]].strip("<|>")
        found[name] = own if own not in _NO_LANGUAGE else english.CODE if looks_english(summed) else UNKNOWN
    return found


def in_english(words: Transcript, languages: dict[str, str]) -> Mask:
    return np.array([is_english(languages[name]) for name in words.recordings], dtype=bool)[words.recording_codes]
