"""The marks and case that the input came with, and what they say of each gap."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Integers, Mask, Rows, factorise
from prosodic.core.transcript import Transcript
from prosodic.languages import english, other
from prosodic.languages.case import first_character, has_fixed_case
from prosodic.languages.marks import OPENERS, is_closing, mark_class, split_mark
from prosodic.languages.tokens import normalise

_ORDINAL = re.compile(r"\d{1,2}")


class Own(IntEnum):
    """The first four are the marks that a model predicts. The others always stay as they are."""

    NONE = 0
    COMMA = 1
    PERIOD = 2
    QUESTION = 3
    STOP = 4  # `!`, or any sentence mark before a closing quote or bracket
    JOINS = 5  # a colon or semicolon, or a comma before a closing quote
    TRAILS = 6  # a dash or an ellipsis
    SHORTENS = 7  # the period of Mr. or e.g., which ends no sentence
    MAY_SHORTEN = 8  # that of U.S. or an initial, which may
    OFTEN_LAST = 9  # that of Inc. or etc., which often does
    BEFORE_NUMBER = 10  # that of No. or Fig., if a number follows


class _Spelling(NamedTuple):
    mark: Own
    foreign_mark: Own  # where English abbreviations mean nothing
    capital: bool  # it begins with one, and need not
    small: bool  # it begins with a small letter, and need not
    digit: bool
    has_lower: bool
    has_upper: bool
    closing: bool  # it is only a mark
    opens_sentence: bool  # a function word with a capital


@dataclass(frozen=True)
class OwnMarks:
    mark: Integers  # an `Own` for each word. A mark that stands alone counts for the word before it
    ends: Mask  # whether the input itself ends a sentence here
    detached: Mask  # whether the word's mark is the next row
    closing: Mask  # whether this row is such a mark
    before_capital: Mask
    before_small: Mask  # in a recording with mixed case
    cased: Mask  # whether the recording has mixed case
    punctuated: Mask  # whether the recording has any marks


@lru_cache(1 << 17)
def _spelling(word: str) -> _Spelling:
    first, token = first_character(word), normalise(word)
    free = bool(token) and not word.startswith("%") and token not in english.FIRST_PERSON
    capital = free and first.isupper()
    return _Spelling(
        _english_mark(word),
        _foreign_mark(word),
        capital,
        free and first.islower() and not has_fixed_case(word),
        first.isdigit(),
        bool(token) and word != word.upper(),
        bool(token) and word != word.lower() and not word.startswith(("%", "<", "[")),
        is_closing(word),
        capital and (token in english.FUNCTION_WORDS or token in english.DISTINCTIVE or token in english.LEANING),
    )


def _plain_mark(marks: str, closers: str) -> Own:
    kind = mark_class(marks)
    if kind in ("period", "question"):
        return Own.STOP if closers or marks not in (".", "?") else Own[kind.upper()]
    if marks.endswith(("..", "…", "—", "–", "--")):
        return Own.TRAILS
    return Own.NONE if kind == "none" else Own.COMMA if marks == "," and not closers else Own.JOINS


def _english_mark(word: str) -> Own:
    core, marks, closers = split_mark(word)
    if core.endswith(".") and marks in ("", "."):
        core, marks = core[:-1], "."
    bare = core.lstrip(OPENERS)
    name = bare.lower()
    if marks != "." or closers or (name in english.ALSO_WORDS and bare.islower()):
        return _plain_mark(marks, closers)
    if name in english.NEVER_LAST:
        return Own.SHORTENS
    if name in english.OFTEN_LAST:
        return Own.OFTEN_LAST
    if (
        name in english.TITLES
        or english.ABBREVIATION.fullmatch(name)
        or (len(bare) == 1 and bare.isupper() and bare != "I")
    ):
        return Own.MAY_SHORTEN
    return Own.BEFORE_NUMBER if name in english.BEFORE_NUMBERS else Own.PERIOD


def _foreign_mark(word: str) -> Own:
    core, marks, closers = split_mark(word)
    bare = core.lstrip(OPENERS)
    shortened = bare.lower() in other.ABBREVIATIONS or _ORDINAL.fullmatch(bare) or (len(bare) == 1 and bare.isascii())
    if (marks == "." and shortened and not closers) or (not marks and core.endswith(".")):
        return Own.SHORTENS
    if marks == ";" and "\u0370" <= bare[-1:] <= "\u03ff":  # the Greek question mark, as it is typed
        return Own.STOP
    return _plain_mark(marks, closers)


def own_marks(words: Transcript, is_english: Mask) -> OwnMarks:
    codes, spellings = factorise(words.word)
    table = np.array([_spelling(word) for word in spellings], dtype=np.int8).reshape(-1, len(_Spelling._fields))
    column = {name: table[:, place][codes] for place, name in enumerate(_Spelling._fields)}
    flag = {name: values.astype(bool) for name, values in column.items()}
    mark = np.where(is_english, column["mark"], column["foreign_mark"]).astype(np.int64)

    closing = flag["closing"] & (words.neighbour(-1) >= 0)
    detached = words.shifted(closing, 1, False) & ~closing
    mark[detached] = np.where(mark[detached] == Own.NONE, words.shifted(mark, 1, 0)[detached], mark[detached])
    mark[closing | ((words.tokens == "") & (mark > Own.STOP))] = Own.NONE

    def in_recording(mask: Mask) -> Mask:
        return (np.bincount(words.recording_codes, mask) > 0)[words.recording_codes]

    following = next_word(words, words.tokens != "")
    cased = in_recording(flag["has_lower"]) & in_recording(flag["has_upper"])
    capital, small, digit, opener = (
        np.append(flag[name], False)[following] for name in ("capital", "small", "digit", "opens_sentence")
    )
    capital, small = capital & cased, small & cased
    numbered = mark == Own.BEFORE_NUMBER
    mark[numbered] = np.where(digit[numbered], Own.SHORTENS, Own.PERIOD)

    ends = (mark == Own.PERIOD) & (is_english | ~small)
    ends |= ((mark == Own.QUESTION) | (mark == Own.STOP)) & ~small
    ends |= ((mark == Own.TRAILS) | (mark == Own.OFTEN_LAST)) & capital
    ends |= (mark == Own.MAY_SHORTEN) & opener & cased
    punctuated = in_recording((mark != Own.NONE) & (mark <= Own.JOINS))
    return OwnMarks(mark, ends, detached, closing, capital, small, cased, punctuated)


def next_word(words: Transcript, among: Mask) -> Rows:
    """The row of the next of these words in the same stream, or -1."""
    if among.all():
        return words.neighbour(1)
    order, count = words.stream_order, len(words)
    places = np.append(np.where(among[order], np.arange(count), count)[1:], count)
    places = np.minimum.accumulate(places[::-1])[::-1]
    found = np.append(order, -1)[places]
    following = np.empty(count, dtype=np.int64)
    following[order] = np.where((found >= 0) & (words.stream_codes[found] == words.stream_codes[order]), found, -1)
    return following
