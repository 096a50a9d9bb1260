"""A researcher's CSV with a row for each word or unit, keyed by recording and speaker and checked against the words."""

import csv
import io
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Rows
from prosodic.core.cells import inert_cell
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_any_text
from prosodic.core.transcript import StreamKey

KEYS = ("recording", "speaker", "word")
CONDITION = "condition"
ABOUT = (CONDITION, "split", "recording", "speaker", "start", "end", "word", "label")  # no column of these is data
_UNDEFINED = ("", "na", "n/a", "nan", "null", "none")
_REMEDY = "Begin from the rows of `prosodic export`, in their order."


@dataclass(frozen=True)
class WordCsv:
    path: Path
    header: list[str]
    streams: dict[StreamKey, list[tuple[int, list[str]]]]  # each row with its line

    @classmethod
    def read(cls, path: Path, condition: str, default_condition: str) -> "WordCsv":
        """The rows of one condition. A spreadsheet may have saved them with semicolons or tabs."""
        text = read_any_text(path)
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=max(",;\t", key=text.partition("\n")[0].count))
        streams = defaultdict(list)
        try:
            header = [name.strip() for name in next(reader, [])]
            if missing := [name for name in KEYS if name not in header]:
                raise InputError(f"the header has no column {missing[0]!r}", _REMEDY, path=path, line=1)
            recording, speaker = header.index("recording"), header.index("speaker")
            place = header.index(CONDITION) if CONDITION in header else None
            for row in filter(any, reader):
                if len(row) != len(header):
                    raise csv.Error(f"{len(row)} fields where the header has {len(header)}")
                if (default_condition if place is None else row[place]) == condition:
                    streams[_text(row[recording]), _text(row[speaker])].append((reader.line_num, row))
        except csv.Error as error:
            raise InputError(str(error), "Correct the row.", path=path, line=reader.line_num) from None
        return cls(path, header, dict(streams))

    def table(self, names: Sequence[str], streams: dict[StreamKey, Rows], words: Collection[str]) -> Table:
        """These columns, with a row for each of `words`, which `streams` shares out."""
        columns, word = [self.header.index(name) for name in names], self.header.index("word")
        values, wanted = np.empty((len(words), len(names)), dtype=np.float32), np.array(words, dtype=object)
        for key, rows in streams.items():
            given = self.streams.get(key, [])
            for (line, row), expected in zip(given, wanted[rows], strict=False):
                if _text(row[word]).lower() != _text(expected).lower():
                    cause = f"the word is {row[word]!r}, where the data has {expected!r}"
                    raise InputError(cause, _REMEDY, path=self.path, line=line)
            if len(given) != len(rows):
                cause = f"speaker {key[1]!r} of {key[0]!r} has {len(given)} rows, where the data has {len(rows)}"
                raise InputError(cause, _REMEDY, path=self.path)
            values[rows] = [[self._number(row[column], line, column) for column in columns] for line, row in given]
        return Table(tuple(names), values)

    def _number(self, cell: str, line: int, column: int) -> float:
        try:
            number = np.nan if cell.strip().lower() in _UNDEFINED else float(cell)
            if abs(number) > np.finfo(np.float32).max:
                raise ValueError
        except ValueError:
            cause = f"{cell!r} in the column {self.header[column]!r} is not a finite number"
            remedy = "Write one with a decimal point, or leave the cell empty."
            raise InputError(cause, remedy, path=self.path, line=line) from None
        return number


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return (cell[1:] if inert_cell(cell[1:]) == cell else cell).strip()
