"""ARPA back-off language models. Sections are parsed as columns, since a model has millions of lines."""

import re
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, atomic_open, read_text

IMPOSSIBLE = -99.0  # the format's log10 of zero
_REMEDY = "Check that this is a whole ARPA file."
_LINES_AT_ONCE = 50_000


@dataclass(frozen=True)
class Section:
    """The N-grams of one length: a row of word indices each, with base-10 logarithms."""

    grams: Array
    log_probability: Array
    log_backoff: Array


@dataclass(frozen=True)
class Arpa:
    words: list[str]
    sections: list[Section]
    comments: tuple[str, ...] = ()  # the `#` lines before the data


def write_arpa(path: StrPath, model: Arpa) -> None:
    words = np.array(model.words, dtype=object)
    with atomic_open(path) as file:
        file.writelines(f"# {comment}\n" for comment in model.comments)
        file.write("\\data\\\n")
        file.writelines(f"ngram {n}={len(section.grams)}\n" for n, section in enumerate(model.sections, 1))
        for n, section in enumerate(model.sections, 1):
            file.write(f"\n\\{n}-grams:\n")
            columns = [_decimals(section.log_probability, "%.6f\t", zero="0\t")]
            for place in range(n):
                columns.append((words + " " if place < n - 1 else words)[section.grams[:, place]])
            columns.append(_decimals(section.log_backoff, "\t%.6f\n", zero="\n"))
            for first in range(0, len(section.grams), _LINES_AT_ONCE):
                block = np.column_stack([column[first : first + _LINES_AT_ONCE] for column in columns])
                file.write("".join(block.ravel().tolist()))
        file.write("\n\\end\\\n")


def _decimals(values: Array, pattern: str, zero: str) -> Array:
    distinct, codes = np.unique(np.maximum(values, IMPOSSIBLE), return_inverse=True)
    return np.array([pattern % value if value else zero for value in distinct.tolist()], dtype=object)[codes]


def read_arpa(path: StrPath) -> Arpa:
    # As bytes, only ASCII white space separates fields, as in other tools.
    content = b"\n" + read_text(path).encode()
    marks = list(re.finditer(rb"\n\\(data\\|end\\|\d{1,3}-grams:)[ \t\r]*(?=\n|\Z)", content))
    order = len(marks) - 2
    if order < 1 or [m[1] for m in marks] != [b"data\\", *(b"%d-grams:" % (n + 1) for n in range(order)), b"end\\"]:
        raise InputError("expected \\data\\, the N-gram sections in order, and \\end\\", _REMEDY, path=path)
    header = content[marks[0].end() : marks[1].start()]
    declared = [int(count) for count in re.findall(rb"ngram\s+\d+\s*=\s*(\d{1,18})", header)]
    if len(declared) != order:
        raise InputError(f"the header counts {len(declared)} sections, the file has {order}", _REMEDY, path=path)
    codes: dict[bytes, int] = {}
    sections = []
    for n, count in enumerate(declared, 1):
        line = content.count(b"\n", 0, marks[n].end())
        sections.append(_parse_section(content[marks[n].end() : marks[n + 1].start()], n, codes, path, line))
        if len(sections[-1].grams) != count:
            cause = f"the header counts {count} {n}-grams, the section has {len(sections[-1].grams)}"
            raise InputError(cause, _REMEDY, path=path, line=line)
    comments = re.findall(r"\n# *([^\r\n]*)", content[: marks[0].start()].decode())
    return Arpa([word.decode() for word in codes], sections, tuple(comments))


def _parse_section(text: bytes, n: int, codes: dict[bytes, int], path: StrPath, first_line: int) -> Section:
    """Parse the N-grams of length `n`. The unigrams fill `codes`."""
    widths = _fields_per_line(text)
    lines = np.flatnonzero(widths)
    widths = widths[lines]

    def refuse(bad: Array, cause: str) -> None:
        if bad.any():
            raise InputError(cause, _REMEDY, path=path, line=first_line + int(lines[bad.argmax()]))

    refuse((widths <= n) | (widths > n + 2), f"expected a log probability, {n} word(s) and an optional back-off weight")
    fields = np.array(text.split(), dtype=object)
    starts = np.cumsum(widths) - widths
    log_probability, log_backoff = _numbers(fields[starts]), np.zeros(len(starts))
    log_backoff[widths == n + 2] = _numbers(fields[starts[widths == n + 2] + n + 1])
    refuse(~(np.maximum(log_probability, log_backoff) < -IMPOSSIBLE), "expected a base-10 logarithm")
    words = fields[starts[:, None] + np.arange(1, n + 1)].ravel().tolist()
    if n == 1:
        codes.update((word, code) for code, word in enumerate(dict.fromkeys(words)))
    grams = np.fromiter(map(codes.get, words, repeat(-1)), np.int64, len(words)).reshape(-1, n)
    refuse(grams.min(axis=1) < 0, "a word is not among the 1-grams")
    return Section(grams, np.maximum(log_probability, IMPOSSIBLE), np.maximum(log_backoff, IMPOSSIBLE))


def _fields_per_line(text: bytes) -> Array:
    characters = np.frombuffer(b" " + text + b"\n", dtype=np.uint8)
    space = (characters == ord(" ")) | ((characters >= ord("\t")) & (characters <= ord("\r")))
    field_starts = np.flatnonzero(space[:-1] & ~space[1:])
    return np.diff(np.searchsorted(field_starts, np.flatnonzero(characters == ord("\n"))), prepend=0)


def _numbers(fields: Array) -> Array:
    """NaN at the first field that is no number."""
    numbers: list[float] = []
    try:
        numbers.extend(map(float, fields.tolist()))
    except ValueError:
        numbers.extend([np.nan] * (len(fields) - len(numbers)))
    return np.array(numbers, dtype=np.float64)
