"""What segmenting gives: the words with their labels, and the sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prosodic.core.files import StrPath
from prosodic.core.transcript import Array, Transcript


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


class Sentence(NamedTuple):
    text: str
    start: float | None
    end: float | None
    speaker: str | None
    recording: str
    forced: bool
    act: str | None
    topic: int | None


def optional_times(times: Array) -> list[float | None]:
    known = times.round(6).astype(object)
    known[np.isnan(times)] = None
    return list(known)


@dataclass(frozen=True)
class Segmentation:
    """Columns have a row a word, with each speaker's words in spoken order; `input_order` restores the input's."""

    transcript: Transcript
    input_order: Array
    probability: Array
    sentence_end: Array
    forced: Array
    text: Array
    disfluency: Array | None
    sentences: list[Sentence]  # by recording, then by start
    sentence_rows: list[Array]
    evidence: list[str]

    @property
    def words(self) -> list[Word]:
        """One for each input word, in input order."""
        return list(self.iter_words())

    def iter_words(self) -> Iterator[Word]:
        source = self.transcript
        for rows in np.array_split(self.input_order, len(source) // 50_000 + 1):
            speakers = [speaker or None for speaker in source.speaker[rows]]
            flags = (
                self.sentence_end[rows].tolist(),
                self.probability[rows].round(4).tolist(),
                self.forced[rows].tolist(),
            )
            marked = [None] * len(rows) if self.disfluency is None else self.disfluency[rows]
            times = optional_times(source.start[rows]), optional_times(source.end[rows])
            yield from map(
                Word, source.word[rows], *times, speakers, source.recording[rows], *flags, self.text[rows], marked
            )

    def only(self, recording: str) -> "Segmentation":
        rows = self.transcript.recordings[recording]
        kept = [index for index, sentence in enumerate(self.sentences) if sentence.recording == recording]
        order = rows.searchsorted(self.input_order[self.transcript.recording[self.input_order] == recording])
        probability, ends, forced, text = (
            c[rows] for c in (self.probability, self.sentence_end, self.forced, self.text)
        )
        marked = None if self.disfluency is None else self.disfluency[rows]
        sentences, members = [self.sentences[i] for i in kept], [rows.searchsorted(self.sentence_rows[i]) for i in kept]
        words = self.transcript.take(rows)
        return Segmentation(words, order, probability, ends, forced, text, marked, sentences, members, self.evidence)

    def format(self, kind: str = "text") -> str:
        """As text, json, ctm, srt, vtt, chapters or textgrid."""
        from prosodic.pipeline.outputs import render

        return "".join(render(self, kind))

    def save(self, path: StrPath, kind: str | None = None) -> None:
        """Write a file atomically; or, into a folder, a file for each recording. `kind` defaults to the suffix."""
        from prosodic.pipeline.outputs import save

        save(self, path, kind)
