"""Segmented speech, as every writer takes it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Floats, Mask, Probabilities, Rows, Strings
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript

_BRACKETS = {"filler": ("{", "}"), "reparandum": ("[", "]")}
_BLOCK = 50_000
UNNAMED = "unknown"  # a speaker among others who have names


class Word(NamedTuple):
    word: str  # as in the input
    start: float | None
    end: float | None
    speaker: str | None
    recording: str
    sentence_end: bool
    probability: float
    forced: bool  # whether only a length limit put the sentence end here
    text: str  # with case and punctuation; empty if cleaned away
    disfluency: str | None  # "filler" or "reparandum", if asked for
    changed: bool | None = None  # whether its mark is not the input's; None if the input has no marks
    confidence: float | None = None  # the recogniser's


class Sentence(NamedTuple):
    text: str
    start: float | None
    end: float | None
    speaker: str | None
    recording: str
    forced: bool
    act: str | None
    topic: int | None
    paragraph: int | None = None


class Recording(NamedTuple):
    language: str
    split_by: str  # "model", "marks" or "pauses"
    evidence: list[str]
    audio: str | None  # a `wav.scp` value


class Line(NamedTuple):
    rows: Rows
    speaker: str  # empty if the recording has only one
    opens_turn: bool


class Cue(NamedTuple):
    start: float
    end: float
    lines: list[Line]


class Chapter(NamedTuple):
    title: str
    start: float
    end: float


def optional(values: Floats, decimals: int = 6) -> list[float | None]:
    known = values.astype(np.float64).round(decimals).astype(object)
    known[np.isnan(values)] = None
    return list(known)


def joined(text: Strings, spaced: Mask, rows: Rows) -> str:
    """The written words of these rows. `spaced` says which have a space before them."""
    if spaced[rows].all():
        return " ".join(filter(None, text[rows]))
    return "".join(
        " " * space + word for word, space in zip(text[rows], spaced[rows].tolist(), strict=True) if word
    ).lstrip()


@dataclass(frozen=True)
class Document(ABC):
    """Every column has the transcript's rows, which run recording by recording in order of time."""

    transcript: Transcript
    input_rows: Rows  # where each word stood in the input
    probability: Probabilities
    sentence_end: Mask
    forced: Mask
    text: Strings
    spaced: Mask
    disfluency: Strings | None
    changed: Mask | None
    sentences: list[Sentence]  # by recording, then by start
    sentence_rows: list[Rows]
    recordings: Mapping[str, Recording]

    @property
    def evidence(self) -> list[str]:
        return list(dict.fromkeys(name for about in self.recordings.values() for name in about.evidence)) or ["words"]

    @property
    def first_cue(self) -> int:
        """Its number; above 1 in live use, where cues have gone before."""
        return 1

    @property
    def input_order(self) -> Rows:
        return np.argsort(self.input_rows, kind="stable")

    @property
    def words(self) -> list[Word]:
        """One for each input word, in input order."""
        return list(self.iter_words())

    def iter_words(self) -> Iterator[Word]:
        source, order = self.transcript, self.input_order
        for rows in (order[first : first + _BLOCK] for first in range(0, len(order), _BLOCK)):
            nothing = [None] * len(rows)
            yield from map(
                Word,
                source.word[rows],
                optional(source.start[rows]),
                optional(source.end[rows]),
                [speaker or None for speaker in source.speaker[rows]],
                source.recording[rows],
                self.sentence_end[rows].tolist(),
                self.probability[rows].round(4).tolist(),
                self.forced[rows].tolist(),
                self.text[rows],
                nothing if self.disfluency is None else self.disfluency[rows],
                nothing if self.changed is None else self.changed[rows].tolist(),
                nothing if source.confidence is None else optional(source.confidence[rows], 4),
            )

    @cached_property
    def annotated(self) -> Strings:
        """`text` with whatever annotation was asked for: {filler}, [reparandum] and (act)."""
        if self.disfluency is None and not any(sentence.act for sentence in self.sentences):
            return self.text
        shown = self.text.copy()
        for sentence, members in zip(self.sentences, self.sentence_rows, strict=True):
            rows = members[self.text[members] != ""]
            if self.disfluency is not None and any(self.disfluency[rows]):
                for kind, group in groupby(rows.tolist(), key=self.disfluency.__getitem__):
                    run, (opening, closing) = list(group), _BRACKETS.get(str(kind), ("", ""))
                    shown[run[0]] = opening + shown[run[0]]
                    shown[run[-1]] += closing
            if sentence.act:
                shown[rows[-1]] += f" ({sentence.act})"
        return shown

    def shown(self, sentence: Sentence, rows: Rows) -> str:
        return sentence.text if self.annotated is self.text else joined(self.annotated, self.spaced, rows)

    def speaker_labels(self) -> list[str]:
        """For each sentence, its speaker's name, or nothing if the recording has one speaker."""
        labels: list[str] = []
        for _, group in groupby(self.sentences, key=lambda sentence: sentence.recording):
            names = [" ".join((sentence.speaker or UNNAMED).split()) for sentence in group]
            labels += names if len(set(names)) > 1 else [""] * len(names)
        return labels

    def require_times(self, kind: str) -> None:
        if any(sentence.start is None or sentence.end is None for sentence in self.sentences):
            raise InputError(f"{kind} needs times, and the input has none", "Give --audio, or choose text or json.")

    @abstractmethod
    def cues(self, names_take_room: bool) -> list[Cue]:
        """The subtitles of one recording."""

    @abstractmethod
    def chapters(self) -> list[Chapter]: ...
