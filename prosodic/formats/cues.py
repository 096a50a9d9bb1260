"""The cues of SRT and WebVTT. Every line is accounted for, so a malformed cue is an error and not lost words."""

import re
import warnings
from typing import NamedTuple

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, numbered_lines
from prosodic.formats.times import CLOCK, clock_seconds

TIMING = re.compile(rf"(-?)({CLOCK})\s*-->\s*({CLOCK})(?:\s+(.*))?$")
_BROKEN_TIMING = re.compile(r"\S*\d:\d\S*\s*-+\s?>")
_VTT_BLOCKS = ("WEBVTT", "NOTE", "STYLE", "REGION")


class RawCue(NamedTuple):
    start: float
    end: float
    settings: str
    lines: list[str]


def parse_cues(text: str, path: StrPath) -> list[RawCue]:
    """In order of time. Of files that were joined, each follows the one before."""
    text = text.replace("\ufeff", "")
    lines, is_vtt = list(numbered_lines(text, path)), text.lstrip().startswith("WEBVTT")
    timings = [*(TIMING.match(line) if "-->" in line else None for _, line in lines), None]
    first_timing = next((index for index, timing in enumerate(timings) if timing), 0)
    numbered = first_timing > 0 and lines[first_timing - 1][1].isdecimal()
    parts: list[list[RawCue]] = [[]]
    in_note, seen_first = False, False
    for index, (number, line) in enumerate(lines):
        opens_block = index == 0 or lines[index - 1][0] < number - 1
        if opens_block or line == "WEBVTT":
            in_note = is_vtt and line.split()[0] in _VTT_BLOCKS and not (index and timings[index - 1])
        names_cue = (
            timings[index + 1] and opens_block and lines[index + 1][0] == number + 1 and (is_vtt or line.isdecimal())
        )
        if timing := timings[index]:
            start = 0.0 if timing[1] else clock_seconds(timing[2])
            parts[-1].append(RawCue(start, clock_seconds(timing[3]), timing[4] or "", []))
            in_note = False
        elif in_note or names_cue or (timings[index + 1] and numbered and line.isdecimal()):
            if parts[-1] and (line.startswith("WEBVTT") or (line == "1" and seen_first)):
                parts.append([])
            seen_first |= line == "1"
        elif parts[-1] and not _BROKEN_TIMING.match(line):
            parts[-1][-1].lines.append(line)
        else:
            remedy = "A cue begins with a line like 00:00:01,000 --> 00:00:02,500."
            raise InputError("this is neither a cue's times nor its text", remedy, path=path, line=number)
    return _end_to_end([sorted(part, key=lambda cue: cue.start) for part in parts if part], path)


def _end_to_end(parts: list[list[RawCue]], path: StrPath) -> list[RawCue]:
    cues: list[RawCue] = []
    for part in parts:
        if cues and part[0].start <= cues[-1].start:
            shift = cues[-1].end
            warnings.warn(
                f"{path}: the times begin again, so the cues from there on are {shift:g} s later", stacklevel=1
            )
            part = [cue._replace(start=cue.start + shift, end=cue.end + shift) for cue in part]
        cues += part
    return cues
