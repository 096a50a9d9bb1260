"""SubRip subtitles. A change of speaker shows as `Name: `."""

from collections.abc import Iterator

from prosodic.formats.captions import read_captions
from prosodic.formats.cues import TIMING
from prosodic.formats.document import Document
from prosodic.formats.styling import placement, styled
from prosodic.formats.times import cue_timing
from prosodic.formats.transcripts import Format

_TAGS = ("i", "b", "u", "font")


def write(document: Document) -> Iterator[str]:
    cues = document.cues(names_take_room=True)
    for number, cue in enumerate(cues, document.first_cue):
        lines = [
            (f"{line.speaker}: " if line.opens_turn and line.speaker else "") + styled(document, line.rows, _TAGS, str)
            for line in cue.lines
        ]
        place = placement(document, cue)
        yield (
            f"{number}\n{cue_timing(cue.start, cue.end, ',')}\n{place * place.startswith('{')}"
            + "\n".join(lines)
            + "\n\n"
        )


def _recognises(opening: str) -> bool:
    return not opening.startswith("WEBVTT") and any(TIMING.match(line.strip()) for line in opening.splitlines()[:3])


FORMAT = Format("srt", (".srt",), read_captions, _recognises, write, one_timed_recording=True)
