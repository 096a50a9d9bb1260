"""Puts back the fillers and repeats that an editor took out, so that edited text teaches real speech."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Mask, Rows, Strings
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.languages.english import FILLED_PAUSES

_EDITED_FILLER_SHARE = 0.002
_LONGEST_REPEATED = 4  # letters; speakers repeat function words


def is_edited(transcript: Transcript) -> bool:
    """Untimed words that have next to no fillers."""
    fillers = sum(token in FILLED_PAUSES for token in transcript.tokens)
    return not transcript.timed.any() and fillers < _EDITED_FILLER_SHARE * len(transcript)


def roughen(transcript: Transcript, rng: Generator) -> tuple[Transcript, Rows]:
    """The new words, and the row that each came from, or -1. Commas set each insertion off, as transcribers have it."""
    previous_mark = transcript.shifted(transcript.label("punctuation"), -1, "period")
    opens_clause = previous_mark != "none"
    fillers = rng.random(len(transcript)) < rng.uniform(0, 0.02) * np.where(opens_clause, 5, 1)
    short = np.array([len(token) <= _LONGEST_REPEATED for token in transcript.tokens], dtype=bool)
    repeatable = short & (transcript.label("punctuation") == "none") & ~fillers
    repeats = repeatable & (rng.random(len(transcript)) < rng.uniform(0, 0.015) * np.where(opens_clause, 5, 1))

    rows = np.repeat(np.arange(len(transcript)), 1 + (fillers | repeats))
    added = np.diff(rows, append=-1) == 0
    is_filler = added & fillers[rows]
    rough = transcript.take(rows)
    words = rough.word.copy()
    words[is_filler] = rng.choice(sorted(FILLED_PAUSES), is_filler.sum())
    labels = {name: _labels_of_added(rough, name, added) for name in rough.labels}
    labels["reparandum"] = np.where(added, np.where(is_filler, NO, YES), rough.label("reparandum"))
    marks = labels.setdefault("punctuation", rough.label("punctuation"))
    marks[added] = "comma"
    marks[rough.shifted(is_filler, 1, False) & (marks == "none")] = "comma"
    return replace(rough, word=words).with_labels(labels), np.where(added, -1, rows)


def _labels_of_added(rough: Transcript, name: str, added: Mask) -> Strings:
    return np.where(added, NO if name == "sentence" else UNLABELLED, rough.labels[name])
