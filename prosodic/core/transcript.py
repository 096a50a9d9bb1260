"""Words, times, speakers and labels as columns: the one type that all layers pass."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from prosodic.core.arrays import (
    Array,
    Floats,
    Integers,
    Mask,
    Rows,
    Seconds,
    Strings,
    factorise,
    group_rows,
    map_distinct,
    split_at,
)
from prosodic.core.labels import UNLABELLED, YES
from prosodic.languages.tokens import normalise

StreamKey = tuple[str, str]  # recording, speaker
Column = Sequence[Any] | Array

SPURT_PAUSE = 0.5  # seconds of silence that end a stretch of talk


def _strings(values: str | Column, length: int) -> Array:
    column = np.empty(length, dtype=object)
    column[:] = values
    return column


def _names(values: str | int | Column | None, length: int) -> Strings:
    """Diarisers number their speakers."""
    if isinstance(values, str) or not isinstance(values, Sized):
        return _strings(_name(values), length)
    return map_distinct(_name, values)


def _name(value: object) -> str:
    return "" if value is None else str(value)


@dataclass(frozen=True, eq=False)
class Transcript:
    """One row a word. A *stream* is one speaker's words in one recording, in row order.

    Times are seconds from the start of the recording, NaN where unknown. An unknown speaker is "".
    A recording is a whole conversation, however many microphones it had.
    """

    word: Strings  # as the input spells it, with its own marks and case
    start: Seconds
    end: Seconds
    speaker: Strings
    recording: Strings
    labels: Mapping[str, Strings] = field(default_factory=dict)  # a corpus's answers, or what a reader noted
    confidence: Floats | None = None  # the recogniser's, NaN where unknown

    @classmethod
    def of(
        cls,
        words: Column,
        start: Column | None = None,
        end: Column | None = None,
        speaker: str | int | Column = "",
        recording: str | int | Column = "",
        labels: Mapping[str, str | Column] | None = None,
        confidence: Column | None = None,
    ) -> "Transcript":
        """Build from plain sequences. A single string stands for a whole column; None is an unknown time."""
        length = len(words)
        starts, ends = (np.full(length, np.nan) if t is None else np.array(t, dtype=np.float64) for t in (start, end))
        scores = None if confidence is None else np.array(confidence, dtype=np.float32)
        for column in (starts, ends, speaker, recording, scores, *(labels or {}).values()):
            if isinstance(column, Sized) and not isinstance(column, str) and len(column) != length:
                raise ValueError(f"a column has {len(column)} entries for {length} words")
        columns = {name: _strings(values, length) for name, values in (labels or {}).items()}
        return cls(
            _strings(words, length), starts, ends, _names(speaker, length), _names(recording, length), columns, scores
        )

    @classmethod
    def concatenate(cls, parts: Iterable["Transcript"]) -> "Transcript":
        whole = list(parts) or [cls.of([])]
        rated = any(part.confidence is not None for part in whole)
        scores = np.concatenate([part.confidences() for part in whole]) if rated else None
        columns = [np.concatenate(same) for same in zip(*(part._columns() for part in whole), strict=True)]
        names = sorted({name for part in whole for name in part.labels})
        word, start, end, speaker, recording = columns
        labels = {name: np.concatenate([part.label(name) for part in whole]) for name in names}
        return cls(word, start, end, speaker, recording, labels, scores)

    def __len__(self) -> int:
        return len(self.word)

    def _columns(self) -> tuple[Array, ...]:
        return self.word, self.start, self.end, self.speaker, self.recording

    def take(self, rows: Rows | Mask | slice) -> "Transcript":
        word, start, end, speaker, recording = (column[rows] for column in self._columns())
        labels = {name: values[rows] for name, values in self.labels.items()}
        scores = None if self.confidence is None else self.confidence[rows]
        return Transcript(word, start, end, speaker, recording, labels, scores)

    def confidences(self) -> Floats:
        return np.full(len(self), np.nan, dtype=np.float32) if self.confidence is None else self.confidence

    def label(self, name: str) -> Strings:
        return self.labels[name] if name in self.labels else _strings(UNLABELLED, len(self))

    def label_codes(self, name: str, classes: Sequence[str]) -> Integers:
        """Each word's index in `classes`, or -1."""
        codes, values = factorise(self.label(name))
        return np.array([classes.index(v) if v in classes else -1 for v in values], dtype=np.int64)[codes]

    def with_labels(self, labels: Mapping[str, str | Column]) -> "Transcript":
        return replace(self, labels={**self.labels, **{k: _strings(v, len(self)) for k, v in labels.items()}})

    def with_times(self, start: Seconds, end: Seconds) -> "Transcript":
        retimed = replace(self, start=start, end=end)
        retimed.__dict__.update(self.__dict__, start=start, end=end)  # no cached property depends on times
        return retimed

    @cached_property
    def token_codes(self) -> tuple[Integers, list[str]]:
        """`tokens`, factorised."""
        word_codes, spellings = factorise(self.word)
        spelling_codes, tokens = factorise(map(normalise, spellings))
        return spelling_codes[word_codes], tokens

    @cached_property
    def tokens(self) -> Strings:
        """The only form of the words that a model may see."""
        codes, tokens = self.token_codes
        return _strings(tokens, len(tokens))[codes]

    @cached_property
    def streams(self) -> dict[StreamKey, Rows]:
        """The rows of each stream."""
        codes, keys = factorise(zip(self.recording, self.speaker, strict=True))
        return dict(zip(keys, group_rows(codes), strict=True))

    @cached_property
    def recordings(self) -> dict[str, Rows]:
        """The rows of each recording."""
        return {self.recording[rows[0]]: rows for rows in group_rows(self.recording_codes)}

    @cached_property
    def recording_codes(self) -> Integers:
        """Each word's index in `recordings`."""
        return factorise(self.recording)[0]

    @cached_property
    def stream_order(self) -> Rows:
        """All rows, stream after stream."""
        return np.concatenate([np.empty(0, dtype=np.int64), *self.streams.values()])

    @cached_property
    def stream_codes(self) -> Integers:
        """Each word's index in `streams`."""
        codes = np.empty(len(self), dtype=np.int64)
        codes[self.stream_order] = np.repeat(np.arange(len(self.streams)), [len(r) for r in self.streams.values()])
        return codes

    @cached_property
    def _neighbours(self) -> dict[int, Rows]:
        return {}

    def neighbour(self, offset: int) -> Rows:
        """The row of the word `offset` places on in the same stream, or -1."""
        if offset not in self._neighbours:
            order, streams = self.stream_order, self.stream_codes
            places = np.arange(len(self)) + offset
            others = order[places.clip(0, len(self) - 1)]
            inside = (places >= 0) & (places < len(self)) & (streams[others] == streams[order])
            rows = np.empty_like(order)
            rows[order] = np.where(inside, others, -1)
            self._neighbours[offset] = rows
        return self._neighbours[offset]

    def shifted(self, values: Array, offset: int, fill: Any = np.nan) -> Array:
        """For each word, the value at the word `offset` places on in its stream."""
        rows = self.neighbour(offset)
        return np.where(rows >= 0, values[rows], fill)

    def sentences(self, ends: Mask) -> list[Rows]:
        """The rows of each sentence, stream after stream, given which words end one. A stream's last word does."""
        cuts = np.flatnonzero((ends | (self.neighbour(1) < 0))[self.stream_order]) + 1
        return split_at(self.stream_order, cuts.tolist())

    def _carried_starts(self) -> Seconds:
        """Starts, with an untimed word taking that of the word before it in its stream, or 0."""
        order, timed = self.stream_order, ~np.isnan(self.start) | (self.neighbour(-1) < 0)
        starts = np.empty(len(self))
        starts[order] = self.start[order][np.maximum.accumulate(np.where(timed[order], np.arange(len(self)), 0))]
        return np.nan_to_num(starts)

    @property
    def timed(self) -> Mask:
        """For each word, whether most words of its recording have a start. If not, row order says who spoke when."""
        known = np.bincount(self.recording_codes, ~np.isnan(self.start))
        timed: Mask = (2 * known > np.bincount(self.recording_codes))[self.recording_codes]
        return timed

    def _likely_starts(self) -> Seconds:
        """An untimed word follows the row before it, as far as its own speaker's timed words allow."""
        earliest, untimed = self._carried_starts(), np.isnan(self.start)
        if not untimed.any() or len(self.streams) == len(self.recordings):
            return earliest
        latest = np.empty(len(self))
        for rows in self.streams.values():
            latest[rows] = np.fmin.accumulate(self.start[rows[::-1]])[::-1]
        row_before = self.start[np.maximum.accumulate(np.where(untimed, 0, np.arange(len(self))))]
        return np.where(untimed, np.fmax(np.fmin(row_before, latest), earliest), earliest)

    def clock(self) -> Seconds:
        """A number that orders the words of a recording: the start, or else the row."""
        timed = self.timed
        return (
            np.where(timed, self._likely_starts(), np.arange(len(self)))
            if timed.any()
            else np.arange(len(self), dtype=np.float64)
        )

    def in_conversation_order(self, sentences: list[Rows]) -> list[Rows]:
        first = np.array([rows[0] for rows in sentences], dtype=np.int64)
        return [sentences[index] for index in np.lexsort((first, self.clock()[first], self.recording_codes[first]))]

    def labelled_sentences(self) -> list[Rows]:
        return self.in_conversation_order(self.sentences(self.label("sentence") == YES))

    def time_order(self) -> Rows:
        """Rows with each stream sorted by start, in the places it held. An untimed word follows the one before it."""
        order = np.empty(len(self), dtype=np.int64)
        order[self.stream_order] = np.lexsort((self._carried_starts(), self.stream_codes))
        return order

    def spoken_order(self) -> Rows:
        """Rows by recording, with each stretch of talk kept whole and placed by its start.

        It depends on times alone, so it erases whatever the row order knew of reference segments.
        """
        opens = (self.start - self.shifted(self.end, -1) >= SPURT_PAUSE) | (self.neighbour(-1) < 0)
        beside_untimed = np.isnan(self.start - self.shifted(self.end, -1))
        opens |= beside_untimed & (self.neighbour(-1) != np.arange(len(self)) - 1)  # only the rows show this turn
        spurt_start, rank = np.where(opens, self._likely_starts(), -np.inf), np.empty((2, len(self)), dtype=np.int64)
        recordings = {name: place for place, name in enumerate(sorted(self.recordings))}
        for place, key in enumerate(sorted(self.streams)):
            rows = self.streams[key]
            spurt_start[rows] = np.maximum.accumulate(spurt_start[rows])
            rank[0, rows], rank[1, rows] = place, recordings[key[0]]
        return np.lexsort((rank[0], np.where(self.timed, spurt_start, np.arange(len(self))), rank[1]))

    def with_estimated_times(self) -> "Transcript":
        """Untimed words share out the time between their timed neighbours, for formats that need a time for each."""
        edges = np.column_stack([self.start, self.end])
        incomplete = np.isnan(edges).any() and not np.isnan(edges).all()
        for rows in [*self.streams.values(), *self.recordings.values()] if incomplete else ():
            times, places = edges[rows].ravel(), (np.arange(2 * len(rows)) + 1) // 2
            if (known := ~np.isnan(times)).any():
                edges[rows] = np.where(known, times, np.interp(places, places[known], times[known])).reshape(-1, 2)
        return self.with_times(edges[:, 0], edges.max(axis=1))

    def without_times(self) -> "Transcript":
        return self.with_times(np.full(len(self), np.nan), np.full(len(self), np.nan))
