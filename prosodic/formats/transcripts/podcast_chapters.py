"""The JSON chapters of Podcasting 2.0."""

import json
from collections.abc import Iterator

from prosodic.formats.document import Document
from prosodic.formats.transcripts import Format


def write(document: Document) -> Iterator[str]:
    chapters = [{"startTime": start, "endTime": end, "title": title} for title, start, end in document.chapters()]
    yield json.dumps({"version": "1.2.0", "chapters": chapters}, ensure_ascii=False, indent=1) + "\n"


FORMAT = Format("podcast-chapters", (".chapters.json",), write=write, one_timed_recording=True, needs_topics=True)
