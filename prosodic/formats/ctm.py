"""CTM: `recording speaker-or-channel start duration word [confidence]`, with `*` for an unknown time."""

import math
import sys

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_text, split_lines
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Array, Transcript, map_distinct
from prosodic.formats.times import UNKNOWN, check_times, parse_column

EXTRA_FIELDS = "ctm-extra"  # the label that carries confidence and any later fields
_BLOCK_LINES = 20_000


def parse_numbered_ctm(text: str, path: StrPath) -> tuple[Transcript, Array]:
    """The rows in file order, and the line of each."""
    lines = split_lines(text, path)
    if ";;" in text:
        lines = ["" if line.lstrip().startswith(";;") else line for line in lines]
    blocks = [_parse_block(lines[at : at + _BLOCK_LINES], at + 1, path) for at in range(0, len(lines), _BLOCK_LINES)]
    del lines
    transcript, numbers = Transcript.concatenate(b[0] for b in blocks), np.concatenate([b[1] for b in blocks])
    check_times(transcript, path, numbers)
    return transcript, numbers


def _parse_block(lines: list[str], first_number: int, path: StrPath) -> tuple[Transcript, Array]:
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
    start = parse_column(starts, path, numbers)
    end = np.round(start + parse_column(durations, path, numbers), 6)
    word, speaker, recording = (map_distinct(sys.intern, column) for column in (words, speakers, recordings))
    return Transcript(word, start, end, speaker, recording, labels), numbers


def parse_ctm(text: str, path: StrPath) -> Transcript:
    return parse_numbered_ctm(text, path)[0]


def read_ctm(path: StrPath) -> Transcript:
    """The words with each stream in time order."""
    transcript = parse_ctm(read_text(path), path)
    return transcript.take(transcript.time_order())


def format_ctm(transcript: Transcript) -> str:
    starts, ends = transcript.start.round(3), transcript.end.round(3)
    names = (map_distinct(field, c) for c in (transcript.recording, transcript.speaker, transcript.word))
    extras = map_distinct(lambda extra: "" if extra == UNLABELLED else f" {extra}", transcript.label(EXTRA_FIELDS))
    return "".join(map("{0} {1} {3} {4} {2}{5}\n".format, *names, _seconds(starts), _seconds(ends - starts), extras))


def field(text: str) -> str:
    """`text` as one field of a Kaldi table."""
    return "_".join(text.split()) or "1"


def _seconds(values: Array) -> list[str]:
    return [UNKNOWN if math.isnan(value) else f"{value:.3f}" for value in values.tolist()]
