"""Punctuation in any script: what follows a word, and what it means."""

import re
from functools import lru_cache
from typing import NamedTuple

from prosodic.languages import english

MARKS = {"none": "", "comma": ",", "period": ".", "question": "?", "abandoned": "—"}
SENTENCE_MARKS = ("period", "question", "abandoned")

QUESTION_MARKS = "?？؟\u037e፧"
FULL_STOPS = ".!。！．｡।॥։۔።။។᙮"
COMMAS = ",;:，、；：،؛፣၊"
CLOSERS = "\"'”’“»«›)]」』）】"
OPENERS = "\"'“‘„«‹(¿¡「『（【"
_SIGNS = QUESTION_MARKS + FULL_STOPS + COMMAS + "…—–"
_TRAILING = re.compile(rf"(?<![{_SIGNS}])((?:[{_SIGNS}]|--)++)((?:[\u00a0\u202f]?[{re.escape(CLOSERS)}])*+)[.,]?$")


class Marked(NamedTuple):
    core: str
    marks: str
    closers: str


@lru_cache(1 << 16)
def split_mark(word: str) -> Marked:
    """The word itself, the marks after it, and any closing quotes. An abbreviation keeps its own period.

    >>> [tuple(split_mark(word)) for word in ["3.5,", "Dr.", 'go?"', "U.S.,"]]
    [('3.5', ',', ''), ('Dr.', '', ''), ('go', '?', '"'), ('U.S.', ',', '')]
    """
    found = _TRAILING.search(word)
    if not found:
        return Marked(word, "", "")
    core, marks, closers = word[: found.start()], found[1], found[2]
    if marks[0] == "." and (is_title(core) or english.ABBREVIATION.fullmatch(core)):
        return Marked(core + ".", marks[1:], closers)
    return Marked(core, marks, closers)


def is_title(word: str) -> bool:
    return word.lower().rstrip(".") in english.TITLES


def mark_class(marks: str) -> str:
    if any(mark in QUESTION_MARKS for mark in marks):
        return "question"
    if any(mark in FULL_STOPS for mark in marks) and ".." not in marks:
        return "period"
    return "comma" if any(mark in COMMAS for mark in marks) else "none"


def is_closing(word: str) -> bool:
    """Whether the word is only punctuation that belongs to what comes before it."""
    return bool(word) and not word.strip(_SIGNS + "”’»›)」』）】")
