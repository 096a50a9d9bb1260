"""Carries reference labels over to recognised words (Kolář et al., section 2.1)."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.labels import BOUNDARY_LABELS, UNLABELLED
from prosodic.core.matching import carry_boundaries, match_words
from prosodic.core.transcript import StreamKey, Transcript

TIME_LIMIT = 1.0  # seconds that two paired words may lie apart
_CLEAR_MAJORITY = 0.8


@dataclass(frozen=True)
class Transfer:
    transcript: Transcript
    reference_words: int
    word_errors: int


def transfer_labels(reference: Transcript, recognised: Transcript, time_limit: float = TIME_LIMIT) -> Transfer:
    """Label `recognised`. Recordings that it lacks are left out of the word error."""
    partner, latest = np.full(len(reference), -1), np.full(len(reference), -1)
    previous = np.full(len(recognised), -1)  # the reference word at or before each recognised word
    compared = 0
    for rows, other_rows in _comparable(reference, recognised):
        compared += len(rows)
        if not len(rows) or not len(other_rows):
            continue
        pairs, anchors = _align(reference, rows, recognised, other_rows, time_limit)
        partner[rows] = np.where(pairs >= 0, other_rows[pairs], -1)
        latest[rows] = np.where(anchors >= 0, other_rows[anchors], -1)
        places = np.zeros(len(other_rows), dtype=np.int64)
        places[pairs[pairs >= 0]] = np.flatnonzero(pairs >= 0)
        previous[other_rows] = rows[np.maximum.accumulate(places)]

    paired = partner >= 0
    correct = np.zeros(len(recognised), dtype=bool)
    correct[partner[paired]] = reference.tokens[paired] == recognised.tokens[partner[paired]]
    labels = {}
    for name, values in reference.labels.items():
        copied = np.where(previous >= 0, values[previous], UNLABELLED) if len(values) else recognised.label(name)
        if name in BOUNDARY_LABELS:
            copied = np.where(copied == UNLABELLED, copied, carry_boundaries(name, values, latest, len(recognised)))
        labels[name] = np.where(correct, copied, UNLABELLED) if name == "case" else copied
    errors = compared + len(recognised) - int(paired.sum()) - int(correct.sum())
    return Transfer(recognised.with_labels(labels), compared, errors)


def _comparable(reference: Transcript, recognised: Transcript) -> Iterator[tuple[Array, Array]]:
    """Stream against stream where both sides name the same speakers, else recording against recording."""
    nothing = np.empty(0, dtype=np.int64)
    for name, other_rows in recognised.recordings.items():
        rows = reference.recordings.get(name, nothing)
        speakers, others = set(reference.speaker[rows]), set(recognised.speaker[other_rows])
        # Without times, equal names may be chance: diarisers and transcribers both count from 1.
        comparable = np.isfinite(reference.start[rows]).any() or len(rows) == len(other_rows)
        if others <= speakers and len(others) > 1 and comparable:
            for speaker in sorted(speakers):
                yield reference.streams[name, speaker], recognised.streams.get((name, speaker), nothing)
        else:
            yield _by_time(reference, rows), _by_time(recognised, other_rows)


def _by_time(transcript: Transcript, rows: Array) -> Array:
    return rows[np.argsort(transcript.take(rows).clock(), kind="stable")]


def _align(
    reference: Transcript, rows: Array, recognised: Transcript, other_rows: Array, limit: float
) -> tuple[Array, Array]:
    start, end = reference.start[rows], reference.end[rows]
    other_start, other_end = recognised.start[other_rows], recognised.end[other_rows]
    cuts = _shared_silences(np.concatenate([start, other_start]), np.concatenate([end, other_end]), limit)
    if not (reference.take(rows).timed.all() and recognised.take(other_rows).timed.all()):
        cuts = cuts[:0]
    edges = [
        [0, *np.searchsorted(np.maximum.accumulate(np.nan_to_num(times)), cuts), len(times)]
        for times in (start, other_start)
    ]
    tokens, other_tokens = reference.tokens[rows], recognised.tokens[other_rows]
    pairs, anchors = np.full(len(rows), -1), np.full(len(rows), -1)
    for piece in range(len(cuts) + 1):
        own, other = (slice(side[piece], side[piece + 1]) for side in edges)
        found, last = match_words(tokens[own], other_tokens[other])
        pairs[own], anchors[own] = np.where(found >= 0, found + other.start, -1), last + other.start
    too_late = (pairs >= 0) & (other_start[pairs] - end > limit)
    too_early = (pairs >= 0) & (start - other_end[pairs] > limit)
    return np.where(too_late | too_early, -1, pairs), anchors - too_late


def _shared_silences(start: Array, end: Array, limit: float) -> Array:
    """Times at which talk resumes after more than `limit` of silence on both sides; no pair may cross one."""
    order = np.argsort(start)[: np.count_nonzero(~np.isnan(start))]
    start, end = start[order], np.fmax(start, end)[order]
    return start[1:][start[1:] - np.maximum.accumulate(end)[:-1] > limit]


def reference_speakers(reference: Transcript, recognised: Transcript) -> dict[StreamKey, str]:
    """The reference speaker behind each recognised stream, for recordings that were recognised channel by channel.

    Channel names such as `A` or `c3` are matched to speakers by the words they share at the same times.
    """
    found: dict[StreamKey, str] = {}
    for name, other_rows in recognised.recordings.items():
        rows = reference.recordings.get(name, other_rows[:0])
        speakers, channels = set(reference.speaker[rows]), set(recognised.speaker[other_rows])
        if len(speakers) == 1:
            found |= {(name, channel): min(speakers) for channel in channels if len(channels) == 1}
            continue
        if channels <= speakers or len(channels) == 1:
            continue
        said = dict(zip(_moments(reference, rows), reference.speaker[rows], strict=True))
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for moment, channel in zip(_moments(recognised, other_rows), recognised.speaker[other_rows], strict=True):
            if moment in said:
                votes[channel][said[moment]] += 1
        best = {channel: count.most_common(1)[0] for channel, count in votes.items()}
        agreed = sum(n for _, n in best.values()) >= _CLEAR_MAJORITY * sum(count.total() for count in votes.values())
        if agreed and len({speaker for speaker, _ in best.values()}) == len(channels):
            found |= {(name, channel): speaker for channel, (speaker, _) in best.items()}
    return found


def _moments(transcript: Transcript, rows: Array) -> Iterator[tuple[str, float]]:
    return zip(transcript.tokens[rows], transcript.start[rows].round().tolist(), strict=True)


def renamed(transcript: Transcript, names: dict[StreamKey, StreamKey]) -> Transcript:
    keys = np.array([names.get(key, key) for key in transcript.streams], dtype=object).reshape(-1, 2)
    recording, speaker = keys[transcript.stream_codes].T
    return replace(transcript, recording=recording, speaker=speaker)
