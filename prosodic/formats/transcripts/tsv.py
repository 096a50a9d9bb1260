"""Whisper's table of segments: a header, then start, end and text, with times in milliseconds."""

import csv
import io

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import in_seconds, parse_seconds
from prosodic.formats.transcripts import Format

_NEEDED = {"start", "end", "text"}


def _header(line: str) -> tuple[str, list[str]] | None:
    """Its separator and names. whisper.cpp writes commas, and a spreadsheet may write semicolons."""
    named = ((separator, [name.strip('" \r').lower() for name in line.split(separator)]) for separator in "\t,;")
    return next((header for header in named if _NEEDED.issubset(header[1])), None)


def read(text: str, path: StrPath, recording: str) -> Transcript:
    lines = io.StringIO(text, newline=None)
    first, line = next(((number, line) for number, line in enumerate(lines, 1) if _header(line.strip())), (1, ""))
    if (header := _header(line.strip())) is None:
        raise InputError("there is no header", "Name the columns start, end and text.", path=path, line=first)
    separator, names = header
    # Whisper quotes nothing, so in its tables a quotation mark is part of the text.
    is_quoted = separator != "\t" or '"' in line
    rows = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE)
    spans = []
    try:
        for row in filter(lambda row: "".join(row).strip(), rows):
            if len(row) < len(names) or (names[-1] != "text" and any(row[len(names) :])):
                raise csv.Error(f"{len(row)} fields where the header has {len(names)}")
            cells = dict(zip(names, [*row[: len(names) - 1], " ".join(row[len(names) - 1 :])], strict=True))
            start, end = (
                parse_seconds(cells[name] or None, path, first + rows.line_num, True) for name in ("start", "end")
            )
            spans.append(Span(cells["text"], start, end, cells.get("speaker", "").strip()))
    except csv.Error as error:
        raise InputError(str(error), "Correct the row.", path=path, line=first + rows.line_num) from None
    return words_of_spans(in_seconds(spans), recording)


FORMAT = Format("tsv", (".tsv", ".csv"), read, lambda opening: bool(_header(opening.partition("\n")[0])))
