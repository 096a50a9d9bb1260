"""CTM: `recording speaker-or-channel start duration word [confidence]`, with `*` for an unknown time."""

import math
import sys
from dataclasses import replace

import numpy as np

from prosodic.errors import InputError
from prosodic.files import StrPath, numbered_lines, read_text
from prosodic.formats.times import UNKNOWN, check_times, parse_seconds
from prosodic.labels import UNLABELLED
from prosodic.transcript import Transcript

EXTRA_FIELDS = "ctm-extra"  # the label that carries confidence and any later fields


def parse_numbered_ctm(text: str, path: StrPath) -> tuple[Transcript, list[int]]:
    """The rows in file order, and the line of each."""
    recordings, speakers, starts, durations, words, extras, lines = [], [], [], [], [], [], []
    intern = sys.intern
    for number, line in numbered_lines(text, path):
        if line.startswith(";;"):
            continue
        fields = line.split(None, 5)
        if len(fields) < 5:
            remedy = "A CTM line is: recording channel start duration word [confidence]."
            raise InputError(f"{len(fields)} fields where 5 are needed", remedy, path=path, line=number)
        recordings.append(intern(fields[0]))
        speakers.append(intern(fields[1]))
        starts.append(parse_seconds(fields[2], path, number))
        durations.append(parse_seconds(fields[3], path, number))
        words.append(intern(fields[4]))
        extras.append(intern(fields[5]) if len(fields) > 5 else UNLABELLED)
        if len(fields) > 5 and fields[5][0].isalpha() and fields[5].split()[0].upper() != "NA":
            remedy = "Write one word a line; the sixth field is a confidence."
            raise InputError(f"{fields[5][:40]!r} follows the word", remedy, path=path, line=number)
        lines.append(number)
    labels = {EXTRA_FIELDS: extras} if set(extras) - {UNLABELLED} else {}
    transcript = Transcript.of(words, starts, None, speakers, recordings, labels)
    transcript = replace(transcript, end=np.round(transcript.start + durations, 6))
    check_times(transcript, path, lines)
    return transcript, lines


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
