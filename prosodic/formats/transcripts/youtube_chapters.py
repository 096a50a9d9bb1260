"""The list of times that makes chapters in a YouTube description. It must begin at 0:00."""

from collections.abc import Iterator

from prosodic.formats.document import Document
from prosodic.formats.times import short_clock
from prosodic.formats.transcripts import Format


def write(document: Document) -> Iterator[str]:
    for number, chapter in enumerate(document.chapters()):
        yield f"{short_clock(chapter.start if number else 0)} {chapter.title}\n"


FORMAT = Format("youtube-chapters", (".chapters.txt",), write=write, one_timed_recording=True, needs_topics=True)
