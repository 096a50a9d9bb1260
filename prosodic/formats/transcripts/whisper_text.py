"""What whisper.cpp and Whisper print: a line for each segment, as `[00:00.000 --> 00:02.000]  text`."""

import re

from prosodic.core.files import StrPath, numbered_lines
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import CLOCK, clock_seconds
from prosodic.formats.transcripts import Format

_SEGMENT = re.compile(rf"^\[({CLOCK}) --> ({CLOCK})\]\s*(?:\(speaker (\S+)\)|\[(SPEAKER_\d+)\]:)?(.*)", re.MULTILINE)
_LOG = re.compile(r"(?:whisper_\w+|ggml_\w+|system_info|main|Detected language): |Detecting language using")


def read(text: str, path: StrPath, recording: str) -> Transcript:
    """A line without times is kept as words, unless it is the program's own log."""
    spans = []
    for _, line in numbered_lines(text, path):
        if found := _SEGMENT.match(line):
            spans.append(Span(found[5], clock_seconds(found[1]), clock_seconds(found[2]), found[3] or found[4] or ""))
        elif not _LOG.match(line):
            spans.append(Span(line, speaker=spans[-1].speaker if spans else ""))
    return words_of_spans(spans, recording)


FORMAT = Format("whisper-text", (), read, lambda opening: bool(_SEGMENT.search(opening)))
