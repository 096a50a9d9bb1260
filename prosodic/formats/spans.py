"""Stretches of text with one start and end: cues, segments and intervals."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from prosodic.core.transcript import Transcript


class Span(NamedTuple):
    text: str
    start: float = math.nan
    end: float = math.nan
    speaker: str = ""


def words_of_spans(spans: Iterable[Span], recording: str) -> Transcript:
    """Only the first word of a span has a start, and only its last an end."""
    words: list[str] = []
    starts, ends, speakers = [], [], []
    for span in spans:
        if own := span.text.split():
            unknown = [math.nan] * (len(own) - 1)
            words += own
            starts += [span.start, *unknown]
            ends += [*unknown, span.end]
            speakers += [span.speaker] * len(own)
    return Transcript.of(words, starts, ends, speakers, recording)
