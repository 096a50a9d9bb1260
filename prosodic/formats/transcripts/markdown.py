"""Markdown for reading: a paragraph a line, each with its speaker and time, under a heading for each topic."""

import re
from collections.abc import Iterator
from itertools import groupby

from prosodic.core.files import StrPath, numbered_lines
from prosodic.core.transcript import Transcript
from prosodic.formats.document import Document, Sentence
from prosodic.formats.spans import refuse_long_text
from prosodic.formats.times import CLOCK, clock_seconds, short_clock
from prosodic.formats.transcripts import Format
from prosodic.formats.transcripts.text import Row, words_of_rows

_SPECIAL = re.compile(r"[\\`*\[\]<>|&~$#]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")
_PARAGRAPH = re.compile(rf"(?:\*\*(.+?):\*\*\s*)?(?:\\?\[({CLOCK})\\?\]\s*)?(.*)")
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


def escaped(text: str) -> str:
    """Users' words stay words: none becomes a link, a tag or a list."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def read(text: str, path: StrPath, recording: str) -> Transcript:
    """A heading of the first level names a recording, and the others are passed over."""
    refuse_long_text(text, path)
    sections: list[tuple[str, list[Row]]] = [(recording, [])]
    for _, line in numbered_lines(text, path):
        if line.startswith("# "):
            sections.append((_ESCAPED.sub(r"\1", line[2:]), []))
        elif not re.match(r"#{2,6} ", line) and (found := _PARAGRAPH.fullmatch(line)):
            speaker, said = (_ESCAPED.sub(r"\1", part or "") for part in (found[1], found[3]))
            sections[-1][1].append(Row(said, True, speaker, *([clock_seconds(found[2])] if found[2] else [])))
    return Transcript.concatenate(words_of_rows(rows, name) for name, rows in sections)


def write(document: Document) -> Iterator[str]:
    has_topics = any(sentence.topic is not None for sentence in document.sentences)
    titles = (chapter.title for chapter in (document.chapters() if has_topics else ()))
    lines = zip(document.sentences, document.sentence_rows, document.speaker_labels(), strict=True)
    before: Sentence | None = None
    for _, group in groupby(lines, key=lambda line: (line[0].recording, line[0].topic, line[0].paragraph, line[2])):
        sentences, members, speakers = zip(*group, strict=True)
        first, new_recording = sentences[0], before is None or before.recording != sentences[0].recording
        yield "\n" if before else ""
        if new_recording and len(document.recordings) > 1:
            yield f"# {escaped(' '.join(first.recording.split()))}\n\n"
        if has_topics and (new_recording or before is None or before.topic != first.topic):
            yield f"## {escaped(next(titles))}\n\n"
        said = "".join(
            " " * bool(document.spaced[rows[0]]) + document.shown(s, rows)
            for s, rows in zip(sentences, members, strict=True)
        )
        name = f"**{escaped(speakers[0])}:** " if speakers[0] else ""
        yield name + ("" if first.start is None else f"[{short_clock(first.start)}] ") + escaped(said.lstrip()) + "\n"
        before = first


FORMAT = Format("markdown", (".md", ".markdown"), read, write=write)
