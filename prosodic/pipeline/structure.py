"""Disfluencies, acts and topics for segmented words."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import read_json
from prosodic.core.tokens import FILLED_PAUSES
from prosodic.core.transcript import Array, Transcript
from prosodic.pipeline.labellers import Labels
from prosodic.tagger.runtime import SHIPPED, pooled_posteriors


def _head(labels: Labels, head: str, what: str) -> Array:
    if head not in labels.posteriors:
        raise InputError(f"this model does not mark {what}", "Leave out --model: the shipped one does.")
    return labels.posteriors[head]


def disfluencies_of(words: Transcript, labels: Labels) -> Array:
    marked = np.full(len(words), None, dtype=object)
    if len(words):
        marked[_head(labels, "reparandum", "disfluencies")[:, 1] >= labels.reparandum_threshold] = "reparandum"
        marked[[token in FILLED_PAUSES for token in words.tokens]] = "filler"
    return marked


def sentence_acts(sentences: Sequence[Array], spoken: Array, labels: Labels) -> Sequence[str | None]:
    """None for a sentence of noises."""
    if not len(spoken):
        return [None] * len(sentences)
    known = _head(labels, "dialog-act", "dialog acts")
    by_word = np.ones((max(max(rows.max() for rows in sentences), spoken[-1]) + 1, known.shape[1]))
    by_word[spoken] = known
    pooled = pooled_posteriors(by_word, sentences)
    return [labels.classes["dialog-act"][row.argmax()] if np.ptp(row) else None for row in pooled]


def sentence_topics(transcript: Transcript, sentences: Sequence[Array], spoken: Array) -> list[int]:
    """Numbered from 0 in each recording. `sentences` are in conversation order."""
    from prosodic.models.cohesion import TOPIC_MODEL, CohesionModel
    from prosodic.recipe.tasks.topic import TASK, cue_table

    changes = np.zeros(len(transcript), dtype=np.int64)
    if len(spoken):
        stored, units = read_json(SHIPPED / TOPIC_MODEL), TASK.units(transcript.take(spoken), {})
        decisions = TASK.decide(units, CohesionModel(**stored["model"]).posteriors(cue_table(units)), stored["rule"])
        lengths = np.array(list(map(len, units.members or [])))
        for members in units.meetings:  # the first and last topic are no shorter than the others
            said = np.cumsum(lengths[members])
            decisions[members[np.minimum(said, said[-1] - said) < stored["rule"]["spacing"]]] = 0
        for rows, count in zip(units.members or [], np.cumsum(decisions) - decisions, strict=True):
            changes[spoken[rows]] = count
    first = np.array([rows[0] for rows in sentences])
    reached = np.array([np.median(changes[rows]) for rows in sentences], dtype=np.int64)
    topics: list[int] = []
    for own in np.split(reached, np.flatnonzero(np.diff(transcript.recording_codes[first])) + 1):
        topics += np.unique(np.maximum.accumulate(own), return_inverse=True)[1].tolist()
    return topics
