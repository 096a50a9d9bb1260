"""What segmenting gives: the words with their labels, and the sentences."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from prosodic.core.arrays import Probabilities
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.formats.document import Chapter, Cue, Document
from prosodic.formats.transcripts import named
from prosodic.pipeline.options import Options
from prosodic.pipeline.sources import Inputs

_COLUMNS = (
    "input_rows",
    "probability",
    "sentence_end",
    "forced",
    "text",
    "spaced",
    "disfluency",
    "changed",
    "break_probability",
)


@dataclass(frozen=True)
class Segmentation(Document):
    break_probability: Probabilities  # of any mark after each word
    options: Options
    inputs: Inputs  # which `save` will not overwrite

    def format(self, kind: str = "text") -> str:
        """In any format of `prosodic segment` but kaldi."""
        return "".join(self.render(kind))

    def save(self, path: StrPath, kind: str | None = None) -> None:
        """Write a file atomically; or, into a folder, a file for each recording. `kind` defaults to the suffix."""
        from prosodic.pipeline.save import save

        save(self, path, kind)

    def render(self, kind: str) -> Iterator[str]:
        if kind == "kaldi":
            raise InputError("kaldi is a folder of files, and cannot be printed", "Give an output folder.")
        chosen = named(kind, "write")
        if chosen.needs_topics and not self.options.topics:
            raise InputError(f"{kind} needs topics", "Use Segmenter(topics=True).")
        if chosen.one_timed_recording:
            if len(self.recordings) > 1:
                raise InputError(f"{kind} holds one recording, and there are several", "Give a folder: -o out/.")
            self.require_times(kind)
        assert chosen.write
        return iter(chosen.write(self))

    def by_recording(self) -> Iterator["Segmentation"]:
        """Each in time that does not depend on the others."""
        if len(self.recordings) == 1:
            yield self
            return
        sentences = {
            name: list(group)
            for name, group in groupby(range(len(self.sentences)), lambda i: self.sentences[i].recording)
        }
        for name, rows in self.transcript.recordings.items():
            first, own = rows[0], slice(rows[0], rows[-1] + 1)
            columns: dict[str, Any] = {
                key: None if getattr(self, key) is None else getattr(self, key)[own] for key in _COLUMNS
            }
            yield replace(
                self,
                transcript=self.transcript.take(own),
                sentences=[self.sentences[index] for index in sentences.get(name, ())],
                sentence_rows=[self.sentence_rows[index] - first for index in sentences.get(name, ())],
                recordings={name: self.recordings[name]},
                **columns,
            )

    def cues(self, names_take_room: bool) -> list[Cue]:
        from prosodic.pipeline.layout import broadcast_cues, sentence_cues

        if self.options.cues == "sentences":
            return sentence_cues(self)
        return broadcast_cues(self, self.break_probability, self.options, names_take_room)

    def chapters(self) -> list[Chapter]:
        """They do not overlap: each lasts until the next of its recording begins."""
        from prosodic.pipeline.topics import titles

        chapters: list[Chapter] = []
        for part in self.by_recording():
            pairs = zip(part.sentences, part.sentence_rows, strict=True)
            topics = [list(group) for _, group in groupby(pairs, key=lambda pair: pair[0].topic)]
            words = [list(filter(None, part.text[np.concatenate([rows for _, rows in topic])])) for topic in topics]
            starts = [topic[0][0].start or 0.0 for topic in topics]
            last = max((sentence.end or 0.0 for sentence in part.sentences), default=0.0)
            chapters += map(Chapter, titles(words), starts, [*starts[1:], last])
        return chapters
