"""Rev's `.nlp`: a header, then one word a line with `|` between the fields."""

from dataclasses import replace

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, numbered_lines, read_text
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.formats.times import check_times, parse_seconds
from prosodic.formats.transcripts import Format
from prosodic.languages.marks import is_title, mark_class

_COLUMNS = ["token", "speaker", "ts", "endts", "punctuation"]


def read_nlp(path: StrPath, recording: str) -> Transcript:
    """Words with the file's own punctuation and case as labels."""
    words, marks = _parse(read_text(path), path, recording)
    classes = [
        "none" if mark == "." and is_title(word) else mark_class(mark)
        for word, mark in zip(words.word, marks, strict=True)
    ]
    return label_written(words, classes)


def _read(text: str, path: StrPath, recording: str) -> Transcript:
    words, marks = _parse(text, path, recording)
    return replace(words, word=words.word + np.array(marks, dtype=object))


def _parse(text: str, path: StrPath, recording: str) -> tuple[Transcript, list[str]]:
    lines = numbered_lines(text, path)
    if next(lines, (0, ""))[1].lower().split("|")[:5] != _COLUMNS:
        raise InputError("not an .nlp header", "It must begin token|speaker|ts|endTs|punctuation.", path=path, line=1)
    words, speakers, starts, ends, marks = [], [], [], [], []
    for number, line in lines:
        fields = line.split("|")
        if len(fields) < len(_COLUMNS):
            raise InputError("too few fields", "Give a field for each column of the header.", path=path, line=number)
        words.append("_".join(fields[0].split()) or "_")
        speakers.append("_".join(fields[1].split()) or "1")
        starts.append(parse_seconds(fields[2] or None, path, number))
        ends.append(parse_seconds(fields[2] and fields[3] or None, path, number))  # no start, no end
        marks.append(fields[4].strip())
    transcript = Transcript.of(words, starts, ends, speakers, recording)
    check_times(transcript, path)
    return transcript, marks


FORMAT = Format("nlp", (".nlp",), _read, lambda opening: opening.lower().startswith("|".join(_COLUMNS)))
