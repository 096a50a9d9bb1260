"""CTM: `recording speaker-or-channel start duration word [confidence]`, with `*` for an unknown time."""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from prosodic.core.arrays import Array, factorise, map_distinct
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_text, split_lines
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.formats.document import Document, optional
from prosodic.formats.keyed import field
from prosodic.formats.spans import refuse_too_many
from prosodic.formats.times import UNKNOWN, check_times, parse_column, possible
from prosodic.formats.transcripts import Format
from prosodic.languages.tokens import normalise

EXTRA_FIELDS = "ctm-extra"  # the label that carries confidence and any later fields
SILENCES = frozenset({"sil", "SIL", "sp"})  # an aligner's pauses
_CHANNEL = "ctm-channel"  # column 2, where column 8 names the speaker
_NOISES = ("non-lex", "non-speech")
_ALTERNATION = {"<ALT_BEGIN>": 1, "<ALT>": 2, "<ALT_END>": 3}
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)(?:e-?\d{1,2})?")
_TIME = r"(?:-?\d*[.,]?\d+|\*)"
_TYPES = "lex|frag|fp|un-lex|for-lex|non-lex|non-speech|misc|noscore"
_ROW = re.compile(
    rf"(\S+\s+\S+)\s+{_TIME}\s+{_TIME}\s+\S+(?:\s+(?:{_NUMBER.pattern}|<?NA>?)(?:\s+(?:{_TYPES})(?:\s+\S+)?)?)?", re.I
)
_LONE_ROW = re.compile(r"\S+\s+[1AB]\s+\d+\.\d\d+\s+\d+\.\d\d+\s")
_BLOCK_LINES = 20_000


def parse_numbered_ctm(text: str, path: StrPath, any_number: bool = False) -> tuple[Transcript, Array]:
    """The rows in file order, and the line of each."""
    lines = split_lines(text, path)
    if ";;" in text:
        lines = ["" if line.lstrip().startswith(";;") else line for line in lines]
    blocks = [
        _parse_block(lines[at : at + _BLOCK_LINES], at + 1, path, any_number)
        for at in range(0, len(lines), _BLOCK_LINES)
    ]
    del lines
    transcript, numbers = Transcript.concatenate(b[0] for b in blocks), np.concatenate([b[1] for b in blocks])
    transcript = possible(transcript) if any_number else transcript
    check_times(transcript, path, numbers)
    return transcript, numbers


def _parse_block(lines: list[str], first_number: int, path: StrPath, any_number: bool) -> tuple[Transcript, Array]:
    """All fields go into one array: a list for each line would keep the garbage collector busy."""
    widths = np.fromiter(map(len, map(str.split, lines)), dtype=np.int64)
    numbers, widths = np.flatnonzero(widths) + first_number, widths[widths > 0]
    if (widths < 5).any():
        remedy = "A CTM line is: recording channel start duration word [confidence]."
        raise InputError(f"{widths.min()} fields where 5 are needed", remedy, path=path, line=numbers[widths.argmin()])
    fields, firsts = np.array(" ".join(lines).split(), dtype=object), np.cumsum(widths) - widths
    recordings, speakers, starts, durations, words = (fields[firsts + column] for column in range(5))
    labels = {}
    if (widths > 5).any():
        extras = np.where(widths > 5, fields[firsts + widths - 1], UNLABELLED)
        for row in np.flatnonzero(widths > 6):
            extras[row] = " ".join(fields[firsts[row] + 5 : firsts[row] + widths[row]])
        for extra in dict.fromkeys(extras):
            if extra[0].isalpha() and extra.split()[0].upper() not in ("NA", "NAN"):
                cause, line = f"{extra[:40]!r} follows the word", numbers[np.argmax(extras == extra)]
                raise InputError(cause, "Write one word a line; the sixth field is a confidence.", path=path, line=line)
        labels[EXTRA_FIELDS] = map_distinct(sys.intern, extras)
    start = parse_column(starts, path, numbers, any_number)
    with np.errstate(all="ignore"):  # an infinite time is unknown
        length = parse_column(durations, path, numbers, any_number)
        end = np.round(start + np.where(length < 0, np.nan, length), 6)
    word, speaker, recording = (map_distinct(sys.intern, column) for column in (words, speakers, recordings))
    return Transcript(word, start, end, speaker, recording, labels), numbers


def parse_ctm(text: str, path: StrPath, any_number: bool = False) -> Transcript:
    """With NIST's additions: the first of each set of alternatives, noises by their type, and a column of speakers."""
    rows = _first_alternatives(parse_numbered_ctm(text, path, any_number)[0])
    rows = rows.take(~silent) if (silent := map_distinct(SILENCES.__contains__, rows.word, bool)).any() else rows
    if EXTRA_FIELDS not in rows.labels:
        return rows
    codes, extras = factorise(rows.labels[EXTRA_FIELDS])
    confidences, kinds, speakers = (
        zip(*([*extra.split(), "", ""][:3] for extra in extras), strict=True) if extras else ((),) * 3
    )
    words = rows.word.copy()
    noises = np.array([kind.lower() in _NOISES for kind in kinds], dtype=bool)[codes]
    words[noises] = [f"[{word}]" if normalise(word) else word for word in words[noises]]
    confidence = np.array(
        [float(text) if _NUMBER.fullmatch(text) else np.nan for text in confidences], dtype=np.float32
    )
    rows = replace(rows, word=words, confidence=None if np.isnan(confidence).all() else confidence[codes])
    named = np.array([name.strip("<>").lower() not in ("", "na", "null", "unknown") for name in speakers], dtype=bool)[
        codes
    ]
    if not named.any():
        return rows
    own = np.where(named, np.array(speakers, dtype=object)[codes], rows.speaker)
    return replace(rows, speaker=own).with_labels({_CHANNEL: rows.speaker})


def _first_alternatives(rows: Transcript) -> Transcript:
    tags = map_distinct(lambda word: _ALTERNATION.get(word.upper(), 0), rows.word, int)
    if not tags.any():
        return rows
    latest = tags[np.maximum.accumulate(np.where(tags > 0, np.arange(len(rows)), 0))]
    inside = latest == _ALTERNATION["<ALT_BEGIN>"]
    return rows.take((tags == 0) & (latest != _ALTERNATION["<ALT>"]) & ~(inside & (rows.word == "@")))


def read_ctm(path: StrPath) -> Transcript:
    """The words with each stream in time order."""
    transcript = parse_ctm(read_text(path), path)
    return transcript.take(transcript.time_order())


def format_ctm(transcript: Transcript) -> str:
    starts, ends = transcript.start.round(3), transcript.end.round(3)
    channels = np.where(transcript.label(_CHANNEL) == UNLABELLED, transcript.speaker, transcript.label(_CHANNEL))
    names = (map_distinct(field, column) for column in (transcript.recording, channels, transcript.word))
    extras = map_distinct(lambda extra: "" if extra == UNLABELLED else f" {extra}", transcript.label(EXTRA_FIELDS))
    return "".join(map("{0} {1} {3} {4} {2}{5}\n".format, *names, _seconds(starts), _seconds(ends - starts), extras))


def _seconds(values: Array) -> list[str]:
    return [UNKNOWN if math.isnan(value) else f"{value:.3f}" for value in values.tolist()]


def _read(text: str, path: StrPath, recording: str) -> Transcript:
    refuse_too_many(text.count("\n") - text.count("\n\n"), path)
    return parse_ctm(text, path, any_number=True)


def _recognises(opening: str) -> bool:
    """Prose with numbers in it may have the shape of a row, but it does not repeat its first two words."""
    lines = [line for line in map(str.strip, opening.splitlines()[:40]) if line and not line.startswith(";;")]
    streams = [row[1] for row in map(_ROW.fullmatch, lines) if row]
    if not streams or len(streams) < 0.75 * len(lines):
        return False
    return len(set(streams)) < len(streams) or opening.startswith(";;") or all(map(_LONE_ROW.match, lines))


def _write(document: Document) -> Iterator[str]:
    order, words = document.input_order, replace(document.transcript.with_estimated_times(), word=document.text)
    if words.confidence is not None and EXTRA_FIELDS not in words.labels:
        scores = [UNLABELLED if score is None else str(score) for score in optional(words.confidence, 4)]
        words = words.with_labels({EXTRA_FIELDS: scores})
    rows = order[document.text[order] != ""]
    return (format_ctm(words.take(rows[first : first + _BLOCK_LINES])) for first in range(0, len(rows), _BLOCK_LINES))


FORMAT = Format("ctm", (".ctm",), _read, _recognises, _write, in_any_order=True)
