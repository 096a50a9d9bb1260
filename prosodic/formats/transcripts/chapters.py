"""A WebVTT chapter track: a cue for each topic."""

from collections.abc import Iterator

from prosodic.formats.document import Document
from prosodic.formats.times import cue_timing
from prosodic.formats.transcripts import Format
from prosodic.formats.transcripts.vtt import HEADER, escape


def write(document: Document) -> Iterator[str]:
    yield HEADER
    for number, chapter in enumerate(document.chapters(), 1):
        yield f"Chapter {number}\n{cue_timing(chapter.start, chapter.end, '.')}\n{escape(chapter.title)}\n\n"


FORMAT = Format("chapters", (".chapters.vtt",), write=write, one_timed_recording=True, needs_topics=True)
