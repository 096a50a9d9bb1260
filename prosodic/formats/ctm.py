"""CTM: `recording speaker-or-channel start duration word [confidence]`, with `*` for an unknown time."""

import math
import sys
from itertools import islice, zip_longest

import numpy as np

from prosodic.errors import InputError
from prosodic.files import StrPath, numbered_lines, read_text
from prosodic.formats.times import UNKNOWN, check_times, parse_column
from prosodic.labels import UNLABELLED
from prosodic.transcript import Array, Transcript

EXTRA_FIELDS = "ctm-extra"  # the label that carries confidence and any later fields
_BLOCK_LINES = 20_000


def parse_numbered_ctm(text: str, path: StrPath) -> tuple[Transcript, Array]:
    """The rows in file order, and the line of each."""
    numbered = (pair for pair in numbered_lines(text, path) if not pair[1].startswith(";;"))
    parts, numbers = [], [np.empty(0, dtype=np.int64)]
    while block := list(islice(numbered, _BLOCK_LINES)):
        numbers.append(np.array([number for number, _ in block]))
        parts.append(_parse_block([line.split(None, 5) for _, line in block], numbers[-1], path))
    transcript, lines = Transcript.concatenate(parts), np.concatenate(numbers)
    check_times(transcript, path, lines)
    return transcript, lines


def _parse_block(rows: list[list[str]], lines: Array, path: StrPath) -> Transcript:
    widths = np.fromiter(map(len, rows), dtype=np.int64)
    if widths.min() < 5:
        remedy = "A CTM line is: recording channel start duration word [confidence]."
        line = lines[widths.argmin()]
        raise InputError(f"{widths.min()} fields where 5 are needed", remedy, path=path, line=line)
    recordings, speakers, starts, durations, words, *rest = zip_longest(*rows, fillvalue=UNLABELLED)
    for extra in (extra for column in rest for extra in dict.fromkeys(column)):
        if extra[0].isalpha() and extra.split()[0].upper() not in ("NA", "NAN"):
            remedy = "Write one word a line; the sixth field is a confidence."
            raise InputError(f"{extra[:40]!r} follows the word", remedy, path=path, line=lines[rest[0].index(extra)])
    start = parse_column(starts, path, lines)
    end = np.round(start + parse_column(durations, path, lines), 6)
    word, speaker, recording, *extras = (list(map(sys.intern, c)) for c in (words, speakers, recordings, *rest))
    return Transcript.of(word, start, end, speaker, recording, dict(zip([EXTRA_FIELDS], extras, strict=False)))


def parse_ctm(text: str, path: StrPath) -> Transcript:
    return parse_numbered_ctm(text, path)[0]


def read_ctm(path: StrPath) -> Transcript:
    """The words with each stream in time order."""
    transcript = parse_ctm(read_text(path), path)
    return transcript.take(transcript.time_order())


def format_ctm(transcript: Transcript) -> str:
    starts, ends = transcript.start.round(3), transcript.end.round(3)
    columns = transcript.recording, transcript.speaker, starts.tolist(), (ends - starts).tolist(), transcript.word
    return "".join(
        f"{field(recording)} {field(speaker)} {_seconds(start)} {_seconds(duration)} {field(word)}"
        + ("\n" if extra == UNLABELLED else f" {extra}\n")
        for recording, speaker, start, duration, word, extra in zip(
            *columns, transcript.label(EXTRA_FIELDS), strict=True
        )
    )


def field(text: str) -> str:
    """`text` as one field of a Kaldi table."""
    return "_".join(text.split()) or "1"


def _seconds(value: float) -> str:
    return UNKNOWN if math.isnan(value) else f"{value:.3f}"
