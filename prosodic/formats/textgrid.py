"""Praat TextGrids, through praatio. Tiers are `words` and `phones`, or `<speaker> - words` as the MFA names them."""

import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from prosodic.errors import InputError
from prosodic.files import StrPath, read_bytes
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import check_times, parse_seconds
from prosodic.transcript import Transcript

_TIER = re.compile(r"(?:(.*?)\s*-\s*)?(word|phone)s?", re.IGNORECASE)
_SHORTEST = 0.001


def _tiers(content: bytes, path: StrPath) -> dict[str, list[tuple[float, float, str]]]:
    from praatio import textgrid
    from praatio.utilities.errors import PraatioException

    # praatio reads only from a path; it tells Praat's UTF-16 from UTF-8 itself.
    with tempfile.NamedTemporaryFile() as copy:
        copy.write(content)
        copy.flush()
        try:
            grid = textgrid.openTextgrid(copy.name, False, reportingMode="silence", duplicateNamesMode="rename")
        except (PraatioException, ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f"not a readable TextGrid ({str(error)[:100]})"
            raise InputError(cause, "Save it from Praat as a text file.", path=path) from None
    return {
        tier.name: [(parse_seconds(start, path), parse_seconds(end, path), text) for start, end, text in tier.entries]
        for tier in grid.tiers
        if isinstance(tier, textgrid.IntervalTier)
    }


def parse_textgrid(content: bytes, path: StrPath, recording: str) -> tuple[Transcript, Transcript]:
    """The words and the phones. With no tier named `words`, every other interval tier is a speaker."""
    tiers = _tiers(content, path)
    roles = {name: (m[1] or "", m[2].lower()) if (m := _TIER.fullmatch(name.strip())) else None for name in tiers}
    if not any(role and role[1] == "word" for role in roles.values()):
        roles = {name: role or (name if len(tiers) > 1 else "", "word") for name, role in roles.items()}

    def spans(kind: str) -> list[Span]:
        chosen = [(role[0], tiers[name]) for name, role in roles.items() if role and role[1] == kind]
        return [Span(text, start, end, speaker) for speaker, entries in chosen for start, end, text in entries]

    words = words_of_spans(sorted(spans("word"), key=lambda span: span.start), recording)
    check_times(words, path)
    return words, words_of_spans(spans("phone"), recording)


def read_alignment(path: Path) -> tuple[Transcript, Transcript]:
    return parse_textgrid(read_bytes(path), path, path.stem)


def format_textgrid(tiers: Mapping[str, Iterable[Span]]) -> str:
    """A tier cannot hold empty or overlapping intervals, so those are nudged apart."""
    from praatio.utilities.constants import Interval
    from praatio.utilities.textgrid_io import getTextgridAsStr

    entries: dict[str, list[Interval]] = {name: [] for name in tiers}
    for name, spans in tiers.items():
        ordered, clock = list(spans), 0.0
        for span, following in zip(ordered, [*ordered[1:], None], strict=False):
            start = round(max(span.start, clock), 4)
            clock = round(max(min(span.end, following.start if following else span.end), start + _SHORTEST), 4)
            entries[name].append(Interval(float(start), float(clock), span.text))
    extent = {"xmin": 0.0, "xmax": max((tier[-1].end for tier in entries.values() if tier), default=1.0)}
    listed = [{"class": "IntervalTier", "name": name, "entries": tier, **extent} for name, tier in entries.items()]
    return str(getTextgridAsStr({"tiers": listed, **extent}, "long_textgrid", includeBlankSpaces=True))
