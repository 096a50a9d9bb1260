"""From cues to words: each word once, with its speaker, its styling, and whatever times the captions give."""

import html
import math
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from prosodic.core.files import StrPath
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.cues import RawCue, parse_cues
from prosodic.formats.names import split_names
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import CLOCK, clock_seconds

_TAGS = r"</?(?:[ibu]|font|c|lang|ruby|rt)(?:[ .][^<>]*)?>"
_MARKUP = re.compile(
    rf"({_TAGS}|</v>|<v(?:\.[^\s<>]*)?\s[^<>]*>|<{CLOCK}>|\{{\\an\d\}}|^\[SPEAKER_\d+\]:)", re.IGNORECASE
)
_HIGHLIGHT = re.compile(r"<(u|b|font|c)\b[^<>]*>[^<>]*</\1>")
_NEW_SPEAKER = re.compile(r">>|-\s?(?![-\d])")
_TOUCHING = 0.1  # seconds between cues that replace each other


class _Run(NamedTuple):
    """Words of one line that share everything but their spelling."""

    text: str
    start: float = math.nan
    end: float = math.nan
    speaker: str | None = None
    style: str = ""
    placement: str = ""
    opens_line: bool = False
    closes: str = UNLABELLED


def read_captions(text: str, path: StrPath, recording: str) -> Transcript:
    cues, is_vtt = [cue for cue in parse_cues(text, path) if cue.lines], text.lstrip("\ufeff \r\n").startswith("WEBVTT")
    groups = [list(group) for _, group in groupby(cues, key=_plain)] if "</" in text else []
    if any(len({_highlighted(cue) for cue in group} - {None}) > 1 for group in groups):
        cues = [cue for group in groups for cue in _without_highlights(group)]
    elif _rolls(cues):
        cues = [_new_part(before, cue) for before, cue in pairwise([RawCue(0, 0, "", []), *cues])]
    runs = _with_names([run for cue in cues for run in _runs(cue, is_vtt)])
    opens_turn = [run.opens_line and bool(_NEW_SPEAKER.match(run.text.lstrip())) for run in runs]
    on_all = {
        notes.STYLE: [run.style or UNLABELLED for run in runs],
        notes.PLACEMENT: [run.placement or UNLABELLED for run in runs],
    }
    on_last = {notes.BREAK: [run.closes for run in runs]}
    if any(opens_turn):
        on_last[notes.CLOSES_TURN] = [YES if opens else UNLABELLED for opens in (*opens_turn[1:], False)]
    spans = (Span(run.text, run.start, run.end, run.speaker or "") for run in runs)
    return words_of_spans(spans, recording, on_all=on_all, on_last=on_last)


def _words(line: str) -> list[str]:
    return (_MARKUP.sub("", line) if "<" in line or "{" in line else line).split()


def _plain(cue: RawCue) -> list[str]:
    return _words(" ".join(cue.lines))


def _highlighted(cue: RawCue) -> int | None:
    """The place of the word that stands out."""
    found = _HIGHLIGHT.search(whole := " ".join(cue.lines))
    return found and max(len(_words(whole[: found.end()])) - 1, 0)


def _without_highlights(group: list[RawCue]) -> Iterator[RawCue]:
    """Cues that repeat one text to point at each word become a cue a word."""
    words, times = _plain(group[0]), dict[int, tuple[float, float]]()
    reached = 0
    for index, cue in enumerate(group):
        if (place := _highlighted(cue)) is None:
            continue
        if place < reached:  # the same words, said again
            yield from _without_highlights(group[:index])
            yield from _without_highlights(group[index:])
            return
        times[place], reached = (times.get(place, cue)[0], cue.end), place
    if not times:
        yield from group
    for place, word in enumerate(words if times else ()):
        yield RawCue(*times.get(place, (math.nan, math.nan)), "", [word])


def _repeated(before: RawCue, cue: RawCue) -> int:
    """How many of a cue's first words were the last line or lines of the cue before."""
    if cue.start - before.end > _TOUCHING or not before.lines:
        return 0
    words = _plain(cue)
    tails = (_words(" ".join(before.lines[first:])) for first in range(len(before.lines)))
    return next((len(tail) for tail in tails if words[: len(tail)] == tail), 0)


def _rolls(cues: list[RawCue]) -> bool:
    """Whether most cues carry text over from the one before. Then a repeat is not something said twice."""
    sample = cues[:200]
    repeats = [(_repeated(before, cue), len(_plain(cue))) for before, cue in pairwise(sample)]
    return any(0 < old < whole and whole > 2 for old, whole in repeats) and 2 * sum(
        old > 0 for old, _ in repeats
    ) > len(repeats)


def _new_part(before: RawCue, cue: RawCue) -> RawCue:
    old, lines = _repeated(before, cue), list(cue.lines)
    while lines and old >= len(_words(lines[0])) and old:
        old -= len(_words(lines.pop(0)))
    if old:
        lines[0] = " ".join(_words(lines[0])[old:])
    return RawCue(cue.start, cue.end, "", lines)  # its placement served the rolling


def _runs(cue: RawCue, is_vtt: bool) -> list[_Run]:
    runs: list[_Run] = []
    tags: list[str] = []
    start, speaker, placement = cue.start, None, cue.settings if is_vtt else ""
    for line in cue.lines:
        first_of_line, touching = len(runs), False
        for index, part in enumerate(_MARKUP.split(line) if "<" in line or line[0] in "[{" else [line]):
            if index % 2 == 0:
                said = html.unescape(part) if is_vtt else part
                if touching and said[:1].strip():  # a tag inside a word
                    runs[-1] = runs[-1]._replace(text=runs[-1].text + said)
                elif said.strip():
                    if runs and not math.isnan(start):
                        runs[-1] = runs[-1]._replace(end=start)
                    said = said.removeprefix("- ") if speaker else said
                    runs.append(
                        _Run(said, start, math.nan, speaker, "".join(tags), placement, len(runs) == first_of_line)
                    )
                    start, speaker = math.nan, None
                touching = bool(said[-1].strip()) if said else touching
            elif part[0] == "{":
                placement = part
            elif part[0] == "[" or part[:2].lower() == "<v":
                speaker = part.strip("[]:") if part[0] == "[" else html.unescape(part[:-1].partition(" ")[2].strip())
                touching = False
            elif part[1].isdigit():
                start = clock_seconds(part[1:-1])
            elif part[1] == "/":
                tags = [tag for tag in tags if tag_name(tag) != tag_name(part)]
            elif part != "<c>" and tag_name(part) not in ("ruby", "rt"):
                tags.append(part)
        if len(runs) > first_of_line:
            runs[-1] = runs[-1]._replace(closes=notes.LINE)
    if runs:
        runs[-1] = runs[-1]._replace(end=cue.end, closes=notes.CUE)
    if runs and cue.end < cue.start:
        runs = [run._replace(start=math.nan, end=math.nan) for run in runs]
    return runs


def tag_name(tag: str) -> str:
    return re.split(r"[ .>]", tag.lstrip("</"))[0].lower()


def _with_names(runs: list[_Run]) -> list[_Run]:
    """A speaker goes on until another is named. Without voice tags, a `Name:` that opens a cue names one."""
    if not any(run.speaker for run in runs):
        opening = [
            i
            for i, run in enumerate(runs)
            if run.opens_line and (i == 0 or runs[i - 1].closes == notes.CUE or ":" in run.text)
        ]
        for index, (name, rest) in zip(opening, split_names([runs[index].text for index in opening]), strict=True):
            if name and not rest.strip() and runs[index].closes != notes.CUE:  # the name has a line to itself
                runs[index + 1] = runs[index + 1]._replace(start=runs[index].start)
            if name:
                runs[index] = runs[index]._replace(text=rest, speaker=name)
    speaker = None
    for index, run in enumerate(runs):
        if run.speaker is None and speaker:
            runs[index] = run._replace(speaker=speaker)
        speaker = run.speaker or speaker
    return runs
