"""Reading sentence ends, marks and case off written words."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Array, Transcript, map_distinct

MARKS = {"none": "", "comma": ",", "period": ".", "question": "?", "abandoned": "—"}
SENTENCE_MARKS = ("period", "question", "abandoned")

_CLOSERS = "\"'”’»)]"
_TRAILING = re.compile(
    rf"(?<![.,?!;:…—。？！，、؟।])((?:[.,?!;:…—。？！，、؟।]|--)++)([{re.escape(_CLOSERS)}]*+)[.,]?$"
)
_TITLES = frozenset("mr mrs ms dr prof st messrs mme jr sr vs".split())  # noqa: SIM905
_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]|etc|inc|ltd|corp", re.IGNORECASE)


def split_mark(word: str) -> tuple[str, str, str]:
    """The word itself, the marks after it, and any closing quotes. An abbreviation keeps its own period.

    >>> [split_mark(word) for word in ["3.5,", "Dr.", 'go?"', "U.S.,"]]
    [('3.5', ',', ''), ('Dr.', '', ''), ('go', '?', '"'), ('U.S.', ',', '')]
    """
    found = _TRAILING.search(word)
    if not found:
        return word, "", ""
    core, marks, closers = word[: found.start()], found[1], found[2]
    if marks[0] == "." and (is_title(core) or _ABBREVIATION.fullmatch(core)):
        return core + ".", marks[1:], closers
    return core, marks, closers


def is_title(word: str) -> bool:
    return word.lower().rstrip(".") in _TITLES


def mark_class(marks: str) -> str:
    if set(marks) & set("?？؟"):
        return "question"
    if set(marks) & set(".!。！।") and ".." not in marks:
        return "period"
    return "comma" if set(marks) & set(",;:，、") else "none"


def case_class(word: str) -> str:
    letters = [letter for letter in word.partition("'")[0] if letter.isalpha()]
    if len(letters) > 1 and all(map(str.isupper, letters)):
        return "upper"
    return "capital" if letters and letters[0].isupper() else "lower"


def _mark_after(word: str) -> str:
    return mark_class(split_mark(word)[1])


def _bare(word: str) -> str:
    return (split_mark(word)[0].strip("\"'“”‘’«»()").rstrip(".") or word).lower()


def label_written(transcript: Transcript, marks: Sequence[str] | Array | None = None) -> Transcript:
    """Move case and punctuation from the words into labels. `marks` are classes, if the source lists them apart."""
    punctuation = map_distinct(_mark_after, transcript.word) if marks is None else np.array(marks, dtype=object)
    ends, case = np.isin(punctuation, SENTENCE_MARKS), map_distinct(case_class, transcript.word)
    case[transcript.shifted(ends, -1, True) & (case == "capital")] = UNLABELLED  # any word is capitalised there
    labels = {"sentence": np.where(ends, YES, NO).tolist(), "punctuation": punctuation, "case": case}
    return replace(transcript, word=map_distinct(_bare, transcript.word)).with_labels(labels)
