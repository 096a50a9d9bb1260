"""WebVTT subtitles. Every cue names its speaker, and two speakers in one cue get dashes."""

import html
from collections.abc import Iterator

import numpy as np

from prosodic.formats.captions import read_captions
from prosodic.formats.document import Document
from prosodic.formats.styling import placement, styled
from prosodic.formats.times import cue_timing
from prosodic.formats.transcripts import Format

HEADER = "WEBVTT\n\n"
_TAGS = ("i", "b", "u", "c", "lang")


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def write(document: Document) -> Iterator[str]:
    cues = document.cues(names_take_room=False)
    topics, reached = np.full(len(document.text), -1), -1
    for sentence, rows in zip(document.sentences, document.sentence_rows, strict=True):
        if sentence.topic is not None:
            topics[rows] = sentence.topic
    yield HEADER if document.first_cue == 1 else ""
    for cue in cues:
        if (topic := topics[cue.lines[-1].rows[-1]]) > reached:
            yield f"Chapter {(reached := topic) + 1}\n"
        shared = len({line.speaker for line in cue.lines}) > 1
        place = placement(document, cue)
        yield cue_timing(cue.start, cue.end, ".") + (f" {place}" if place and place[0] != "{" else "") + "\n"
        for index, line in enumerate(cue.lines):
            named = line.speaker and (index == 0 or line.opens_turn)
            voice = f"<v {escape(line.speaker)}>" + "- " * shared if named else ""
            yield voice + styled(document, line.rows, _TAGS, escape) + "\n"
        yield "\n"


FORMAT = Format("vtt", (".vtt",), read_captions, lambda opening: opening.startswith("WEBVTT"), write, True)
