"""SRT and WebVTT. Every line must be accounted for, so that a malformed cue is an error and not lost words."""

import html
import re
from collections.abc import Iterable, Iterator

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, numbered_lines
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span, words_of_spans

_TIME = r"(?:(\d{1,3}):)?(\d\d?):(\d\d?(?:[.,]\d{1,9})?)"
TIMING = re.compile(rf"{_TIME}\s*-->\s*{_TIME}(?:\s|$)")
_BROKEN_TIMING = re.compile(r"\S*\d:\d\S*\s*-+\s?>")
_STYLE = re.compile(r"</?(?:[ibu]|font|c|lang|ruby|rt)(?:[ .][^<>]*)?>|</v>|<[\d:.]+>|\{\\an\d\}", re.IGNORECASE)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>|^\[(SPEAKER_\d+)\]:")
_VTT_BLOCKS = ("WEBVTT", "NOTE", "STYLE", "REGION")


def parse_subtitles(text: str, path: StrPath, recording: str) -> Transcript:
    lines, is_vtt = list(numbered_lines(text, path)), text.lstrip().startswith("WEBVTT")
    cues: list[tuple[float, float, list[str]]] = []
    in_note = False
    for index, (number, line) in enumerate(lines):
        opens_block = index == 0 or lines[index - 1][0] < number - 1
        before_timing = index + 1 < len(lines) and TIMING.match(lines[index + 1][1])
        in_note = is_vtt and line.split()[0] in _VTT_BLOCKS if opens_block else in_note
        if timing := TIMING.match(line):
            cues.append((_seconds(*timing.groups()[:3]), _seconds(*timing.groups()[3:]), []))
            in_note = False
            if cues[-1][1] < cues[-1][0]:
                raise InputError("the cue ends before it starts", "Correct its times.", path=path, line=number)
        elif in_note or (before_timing and (opens_block if is_vtt else line.isdecimal())):  # the cue's name or number
            continue
        elif cues and not _BROKEN_TIMING.match(line):
            cues[-1][2].append(line)
        else:
            remedy = "A cue begins with a line like 00:00:01,000 --> 00:00:02,500."
            raise InputError("this is neither a cue's times nor its text", remedy, path=path, line=number)
    spans = (span for start, end, cue in cues for span in _voices(" ".join(cue), start, end, is_vtt))
    return words_of_spans(spans, recording)


def _seconds(hours: str | None, minutes: str, seconds: str) -> float:
    return round(3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", ".")), 6)


def _voices(cue: str, start: float, end: float, is_vtt: bool) -> Iterator[Span]:
    plain = html.unescape if is_vtt else str
    parts = ["", "", *_VOICE.split(_STYLE.sub("", cue))]
    turns = [
        (a or b or "", text) for a, b, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True) if text.strip()
    ]
    for place, (speaker, text) in enumerate(turns):
        span = Span(plain(text), speaker=plain(speaker.strip()))
        span = span._replace(start=start) if place == 0 else span
        yield span._replace(end=end) if place == len(turns) - 1 else span


def _timing(span: Span, separator: str) -> str:
    def stamp(seconds: float) -> str:
        whole, milliseconds = divmod(round(1000 * seconds), 1000)
        return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{separator}{milliseconds:03}"

    return f"{stamp(span.start)} --> {stamp(max(span.end, span.start + 0.001))}"


def format_srt(cues: Iterable[Span]) -> Iterator[str]:
    for number, cue in enumerate(cues, 1):
        yield f"{number}\n{_timing(cue, ',')}\n{' '.join(cue.text.split())}\n\n"


def format_vtt(cues: Iterable[Span], names: Iterable[str]) -> Iterator[str]:
    yield "WEBVTT\n\n"
    for cue, name in zip(cues, names, strict=False):
        speaker, text = (html.escape(" ".join(part.split()), quote=False) for part in (cue.speaker, cue.text))
        yield (name and f"{name}\n") + f"{_timing(cue, '.')}\n" + (speaker and f"<v {speaker}>") + f"{text}\n\n"
