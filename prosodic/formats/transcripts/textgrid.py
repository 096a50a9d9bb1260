"""Praat TextGrids, long and short. Tiers are `words` and `phones`, or `<speaker> - words` as the MFA names them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_any_text
from prosodic.core.labels import NO, YES
from prosodic.core.transcript import Transcript
from prosodic.formats.document import Document
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import check_times, parse_column, possible
from prosodic.formats.transcripts import Format
from prosodic.formats.transcripts.ctm import SILENCES

_TIER = re.compile(r"(?:(.*?)\s*-\s*)?(word|phone|sentence)s?", re.IGNORECASE)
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


def _labelled_intervals(values: list[str]) -> Iterator[tuple[str, list[str], list[str], list[str]]]:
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


def interval_tiers(text: str, path: StrPath) -> list[tuple[str, list[Span]]]:
    try:
        tiers = list(_labelled_intervals(list(filter(None, _VALUE.findall(text)))))
    except (ValueError, LookupError):
        cause = "not a readable TextGrid: it is cut short, or holds other entries than it announces"
        raise InputError(cause, "Save it from Praat as a text file.", path=path) from None
    return [
        (
            name,
            list(
                map(
                    Span,
                    texts,
                    parse_column(starts, path, None, True).tolist(),
                    parse_column(ends, path, None, True).tolist(),
                )
            ),
        )
        for name, texts, starts, ends in tiers
    ]


def parse_textgrid(text: str, path: StrPath, recording: str) -> tuple[Transcript, Transcript]:
    """The words and the phones. With no tier named `words`, every other interval tier is a speaker."""
    tiers = interval_tiers(text, path)
    roles = [(m[1] or "", m[2].lower()) if (m := _TIER.fullmatch(name)) else None for name, _ in tiers]
    if not any(role and role[1] == "word" for role in roles):
        speakers = [name if len(tiers) > 1 else "" for name, _ in tiers]
        roles = [
            role if role and role[1] == "phone" else (name, "word") for role, name in zip(roles, speakers, strict=True)
        ]

    def spans(kind: str) -> list[Span]:
        chosen = [(role[0], own) for role, (_, own) in zip(roles, tiers, strict=True) if role and role[1] == kind]
        return [Span(text, start, end, speaker) for speaker, own in chosen for text, start, end, _ in own]

    said = sorted((span for span in spans("word") if span.text.strip() not in SILENCES), key=lambda span: span.start)
    words = possible(words_of_spans(said, recording))
    check_times(words, path)
    if sentences := spans("sentence"):
        ends = words_of_spans(sentences, recording, on_last={"sentence": [YES] * len(sentences)})
        words = _with_sentences(words, ends)
    return words, words_of_spans(spans("phone"), recording)


def _with_sentences(words: Transcript, written: Transcript) -> Transcript:
    """A tier of sentences says where they end and, if it has the same words, how those are written."""
    spelled, ends = words.word.copy(), np.full(len(words), NO, dtype=object)
    middles = np.nan_to_num(words.with_estimated_times().start + words.with_estimated_times().end) / 2
    for key in words.streams.keys() & written.streams.keys():
        rows, other = words.streams[key], written.streams[key]
        closing = written.labels["sentence"][other] == YES
        if np.array_equal(words.tokens[rows], written.tokens[other]):
            spelled[rows], ends[rows[closing]] = written.word[other], YES
        else:
            ends[rows[(middles[rows].searchsorted(written.end[other[closing]]) - 1).clip(0)]] = YES
    return replace(words, word=spelled).with_labels({"sentence": ends})


def read_alignment(path: Path) -> tuple[Transcript, Transcript]:
    return parse_textgrid(read_any_text(path), path, path.stem)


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


def _write(document: Document) -> Iterator[str]:
    tiers: dict[str, list[Span]] = defaultdict(list)
    timed = document.transcript.with_estimated_times()
    for sentence, rows, speaker in zip(
        document.sentences, document.sentence_rows, document.speaker_labels(), strict=True
    ):
        prefix, kept = speaker and f"{speaker} - ", rows[document.text[rows] != ""]
        tiers[f"{prefix}sentences"].append(Span(document.shown(sentence, rows), sentence.start or 0, sentence.end or 0))
        tiers[f"{prefix}words"] += map(Span, timed.word[kept], timed.start[kept].tolist(), timed.end[kept].tolist())
    return format_textgrid(tiers or {"sentences": [], "words": []})


FORMAT = Format(
    "textgrid",
    (".TextGrid",),
    lambda text, path, recording: parse_textgrid(text, path, recording)[0],
    lambda opening: "ooTextFile" in opening[:100],
    _write,
    one_timed_recording=True,
)
