"""Plain text. Lines may begin `Speaker: `, and a line `== name ==` begins a recording, as in our own output."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from prosodic.core.files import StrPath, numbered_lines
from prosodic.core.labels import YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.document import Document
from prosodic.formats.names import split_names
from prosodic.formats.spans import Span, refuse_long_text, words_of_spans
from prosodic.formats.times import CLOCK, clock_seconds
from prosodic.formats.transcripts import Format
from prosodic.languages.case import capitalised
from prosodic.languages.marks import SENTENCE_MARKS, mark_class, split_mark

_RECORDING = re.compile(r"== (.+) ==")
_TIMED_NAME = re.compile(rf"(\S.{{0,59}}?)(?: {{2,}}|\t)({CLOCK})")  # a line of its own, as Otter and Teams write it
_INNER_END = re.compile(r"[a-z]{4}[.?] [A-Z]")


class Row(NamedTuple):
    text: str
    closes_paragraph: bool
    speaker: str | None = None
    start: float = math.nan


def read(text: str, path: StrPath, recording: str) -> Transcript:
    refuse_long_text(text, path)
    sections: list[tuple[str, list[Row]]] = [(recording, [])]
    lines = list(numbered_lines(text, path))
    for (number, line), (following, _) in zip(lines, [*lines[1:], (0, "")], strict=False):
        if heading := _RECORDING.fullmatch(line):
            sections.append((heading[1], []))
        else:
            sections[-1][1].append(Row(line, following != number + 1))
    parts = [words_of_rows(_with_speakers(rows), name) for name, rows in sections]
    return parts[0] if len(parts) == 1 else Transcript.concatenate(parts)


def _with_speakers(rows: list[Row]) -> list[Row]:
    if rows and _TIMED_NAME.fullmatch(rows[0].text):
        headers = [_TIMED_NAME.fullmatch(row.text) for row in rows]
        turns = zip(rows, [None, *headers], headers, strict=False)
        return [
            row._replace(speaker=above[1], start=clock_seconds(above[2])) if above else row
            for row, above, header in turns
            if not header
        ]
    named = split_names([row.text for row in rows])
    return [Row(text, row.closes_paragraph, name) for row, (name, text) in zip(rows, named, strict=True)]


def words_of_rows(rows: Sequence[Row], recording: str) -> Transcript:
    spans, speaker = [], ""
    for row in rows:
        speaker = row.speaker or speaker
        spans.append(Span(row.text, row.start, speaker=speaker))
    breaks = [notes.PARAGRAPH if row.closes_paragraph else notes.LINE for row in rows]
    words = words_of_spans(spans, recording, on_last={notes.BREAK: breaks})
    return words.with_labels({notes.FINISHED: YES}) if _is_finished(rows) else words


def _is_finished(rows: Sequence[Row]) -> bool:
    """Whether every line is a whole sentence, or a whole paragraph."""
    if len(rows) < 2 or any(capitalised(opening := row.text.partition(" ")[0]) != opening for row in rows):
        return False
    lasts = (row.text.rpartition(" ")[2] for row in rows if row.text)
    if not all(
        last.endswith((".", "—", "]", ">")) or mark_class(split_mark(last).marks) in SENTENCE_MARKS for last in lasts
    ):
        return False
    in_paragraphs = all(row.closes_paragraph for row in rows)
    return in_paragraphs or not any(_INNER_END.search(row.text) for row in rows)


def write(document: Document) -> Iterator[str]:
    """A sentence a line; or, if there are paragraphs, a paragraph a line."""
    before, speaker_before = None, ""
    for sentence, rows, speaker in zip(
        document.sentences, document.sentence_rows, document.speaker_labels(), strict=True
    ):
        new_recording = before is None or before.recording != sentence.recording
        opens = (
            before is None or new_recording or (before.topic, before.paragraph) != (sentence.topic, sentence.paragraph)
        )
        if before:
            yield "\n\n" if opens else "\n" if sentence.paragraph is None else " " * bool(document.spaced[rows[0]])
        if new_recording and len(document.recordings) > 1:
            yield f"== {' '.join(sentence.recording.split()) or '1'} ==\n"
        if speaker and (opens or speaker != speaker_before):
            yield f"{speaker}: "
        yield document.shown(sentence, rows)
        before, speaker_before = sentence, speaker
    yield "\n" if before else ""


FORMAT = Format("text", (".txt", ".text"), read, write=write)
