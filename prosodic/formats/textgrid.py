"""Praat TextGrids, long and short. Tiers are `words` and `phones`, or `<speaker> - words` as the MFA names them."""

import codecs
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, decode, read_bytes
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import check_times, parse_column

_TIER = re.compile(r"(?:(.*?)\s*-\s*)?(word|phone)s?", re.IGNORECASE)
# Only quoted texts and numbers count: the labels, [indices] and !comments around them are for people.
_VALUE = re.compile(r'(?:[^"\d.!\[-]++|\[\d*\]|!.*)*+("[^"]*+(?:""[^"]*+)*+"|\S+|\Z)')
_VALUES_PER_ENTRY = {'"IntervalTier"': 3, '"TextTier"': 2}
_SHORTEST = 0.001
_TIER_FORM = """\
    item [%d]:
        class = "IntervalTier"
        name = "%s"
        xmin = 0
        xmax = %.4f
        intervals: size = %d
"""
_INTERVAL_FORM = """\
        intervals [%d]:
            xmin = %.4f
            xmax = %.4f
            text = "%s"
"""


def _unquoted(value: str) -> str:
    if len(value) < 2 or not value[0] == value[-1] == '"':
        raise ValueError
    return value[1:-1].replace('""', '"')


def _interval_tiers(values: list[str]) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
    """The name of each, and the texts, starts and ends of its labelled intervals."""
    place = 5
    for _ in range(int(values[4])):
        kind, name, _, _, count = values[place : place + 5]
        first, place = place + 5, place + 5 + _VALUES_PER_ENTRY[kind] * int(count)
        if not first <= place <= len(values):
            raise ValueError
        if kind == '"IntervalTier"':
            kept = [at for at in range(first, place, 3) if values[at + 2] != '""']
            starts, ends, texts = ([values[at + offset] for at in kept] for offset in range(3))
            yield _unquoted(name).strip(), list(map(_unquoted, texts)), starts, ends
    if place != len(values):
        raise ValueError


def _tiers(text: str, path: StrPath) -> list[tuple[str, list[Span]]]:
    try:
        tiers = list(_interval_tiers(list(filter(None, _VALUE.findall(text)))))
    except (ValueError, LookupError):
        cause = "not a readable TextGrid: it is cut short, or holds other entries than it announces"
        raise InputError(cause, "Save it from Praat as a text file.", path=path) from None
    return [
        (name, list(map(Span, texts, parse_column(starts, path).tolist(), parse_column(ends, path).tolist())))
        for name, texts, starts, ends in tiers
    ]


def parse_textgrid(content: bytes, path: StrPath, recording: str) -> tuple[Transcript, Transcript]:
    """The words and the phones. With no tier named `words`, every other interval tier is a speaker."""
    utf16 = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))  # Praat's choice for all but ASCII
    tiers = _tiers(decode(content, path, "utf-16" if utf16 else "utf-8-sig"), path)
    roles = [(m[1] or "", m[2].lower()) if (m := _TIER.fullmatch(name)) else None for name, _ in tiers]
    if not any(role and role[1] == "word" for role in roles):
        roles = [role or (name if len(tiers) > 1 else "", "word") for role, (name, _) in zip(roles, tiers, strict=True)]

    def spans(kind: str) -> list[Span]:
        chosen = [(role[0], own) for role, (_, own) in zip(roles, tiers, strict=True) if role and role[1] == kind]
        return [Span(text, start, end, speaker) for speaker, own in chosen for text, start, end, _ in own]

    words = words_of_spans(sorted(spans("word"), key=lambda span: span.start), recording)
    check_times(words, path)
    return words, words_of_spans(spans("phone"), recording)


def read_alignment(path: Path) -> tuple[Transcript, Transcript]:
    return parse_textgrid(read_bytes(path), path, path.stem)


def format_textgrid(tiers: Mapping[str, Sequence[Span]]) -> Iterator[str]:
    """In the long form."""
    filled = {name: list(_intervals(spans)) for name, spans in tiers.items()}
    last = max((intervals[-1][1] for intervals in filled.values() if intervals), default=1.0)
    yield f'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = {last:.4f}\n'
    yield f"tiers? <exists>\nsize = {len(filled)}\nitem []:\n"
    for number, (name, intervals) in enumerate(filled.items(), 1):
        if (reached := intervals[-1][1] if intervals else 0.0) < last:
            intervals.append((reached, last, ""))
        yield _TIER_FORM % (number, name.replace('"', '""'), last, len(intervals))
        for place, (start, end, text) in enumerate(intervals, 1):
            yield _INTERVAL_FORM % (place, start, end, text.replace('"', '""'))


def _intervals(spans: Sequence[Span]) -> Iterator[tuple[float, float, str]]:
    """A tier has no gaps, and no empty or overlapping intervals, so those are nudged apart."""
    clock = 0.0
    for span, following in zip_longest(spans, spans[1:]):
        start = round(max(span.start, clock), 4)
        if start > clock:
            yield clock, start, ""
        clock = round(max(min(span.end, following.start if following else span.end), start + _SHORTEST), 4)
        yield start, clock, span.text
