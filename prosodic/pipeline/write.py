"""The fifth step: each word's written form. No letter changes but in its case, and writing it again changes nothing."""

from functools import lru_cache

import numpy as np

from prosodic.core.arrays import Mask, Rows, Strings, map_distinct
from prosodic.core.labels import NO, UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.languages.case import capitalised, is_address, recased
from prosodic.languages.english import FIRST_PERSON
from prosodic.languages.marks import MARKS, split_mark
from prosodic.languages.other import needs_space
from prosodic.languages.tokens import normalise
from prosodic.pipeline.decide import Decisions
from prosodic.pipeline.own_marks import Own, OwnMarks
from prosodic.pipeline.score import Scores

_SURE_CAPITAL = 0.85  # to add one to words whose recogniser writes capitals itself


def write_words(
    words: Transcript,
    own: OwnMarks,
    scores: Scores,
    decisions: Decisions,
    kept: Mask,
    commas: Mask | None,
    is_english: Mask,
) -> Strings:
    """Empty for a word that is not `kept`. `commas` says which words want one once the others are gone."""
    shown = words.stream_order[(kept & (words.tokens != ""))[words.stream_order]]
    sentence = sentence_numbers(words, decisions.ends)[shown]
    opens, closes = np.diff(sentence, prepend=-1) != 0, np.diff(sentence, append=-1) != 0
    marks, case = decisions.mark[shown], choose_case(words, own, scores, decisions)[shown]
    follows_gap = words.shifted(~kept & (words.tokens != ""), -1, False)[shown]
    if commas is not None:
        before_gap = words.shifted(~kept & (words.tokens != ""), 1, False)[shown] & (own.mark[shown] <= Own.COMMA)
        marks[before_gap] = np.where(commas[shown], "comma", "none")[before_gap]
        last_rows = words.stream_order[decisions.ends[words.stream_order]][sentence]
        lost_end = closes & ~kept[last_rows] & (own.mark[shown] <= Own.COMMA)
        marks[lost_end] = decisions.closing_mark[last_rows[lost_end]]
    opens &= ~decisions.settled[shown] | (follows_gap & own.cased[shown])

    text = np.where(kept, words.word, "")
    text[shown] = list(map(written, words.word[shown], marks, case, opens.tolist(), is_english[shown].tolist()))
    for row in shown[_has_spelling(words, scores)[shown] & (case != None)]:  # noqa: E711
        text[row] = respell(text[row], scores.spellings[words.tokens[row].removesuffix("'s")])
    return text


def sentence_numbers(words: Transcript, ends: Mask) -> Rows:
    order, numbers = words.stream_order, np.empty(len(words), dtype=np.int64)
    numbers[order] = np.cumsum(ends[order]) - ends[order]
    return numbers


def choose_case(words: Transcript, own: OwnMarks, scores: Scores, decisions: Decisions) -> Strings:
    """A class of case for each word, or None where it keeps its own."""
    classes = np.array(scores.classes.get("case", ["lower"]), dtype=object)
    likeliest = (
        scores.posteriors["case"].argmax(axis=1) if "case" in scores.posteriors else np.zeros(len(words), dtype=int)
    )
    case = np.full(len(words), None, dtype=object)

    has_no_case = ~own.cased
    case[has_no_case] = classes[likeliest[has_no_case]]
    if own.cased.any():
        lacks_case = own.cased & decisions.bare & map_distinct(str.islower, words.word, bool)
        case[lacks_case] = classes[np.where(scores.of("case", 0) <= 1 - _SURE_CAPITAL, likeliest, 0)[lacks_case]]
        lost_its_end = words.shifted(own.ends & (decisions.mark != None) & ~decisions.ends, -1, False)  # noqa: E711
        only_opened = lost_its_end & map_distinct(_is_title_case, words.word, bool) & (scores.of("case", 0) > 0.5)
        case[own.cased & only_opened] = "lower"
    case[decisions.settled] = None
    return case


def _is_title_case(word: str) -> bool:
    return word[:1].isupper() and word[1:] == word[1:].lower()


def _has_spelling(words: Transcript, scores: Scores) -> Mask:
    codes, tokens = words.token_codes
    return np.array([token.removesuffix("'s") in scores.spellings for token in tokens], dtype=bool)[codes]


@lru_cache(1 << 17)
def written(word: str, mark: str | None, case: str | None, opens: bool, is_english: bool = True) -> str:
    """`mark` and `case` are classes, or None to keep the word's own.

    >>> written("nasa's", "comma", "upper", False), written("u.s.", "period", "upper", False)
    ("NASA's,", 'U.S.')
    """
    core, own, closers = split_mark(word)
    if not word.startswith(("%", "<", "[")):
        core = core if case is None else with_case(core, case, is_english)
        core = capitalised(core) if opens else core
    if mark is None:
        return core + word[len(core) :]
    return core + ("" if mark == "period" and core.endswith(".") else MARKS[mark]) + closers


def with_case(word: str, case: str, is_english: bool) -> str:
    if is_address(word):
        return word
    stem, apostrophe, ending = recased(word, word.lower()).partition("'")
    if case == "upper":
        return recased(stem, stem.upper()) + apostrophe + ending
    first_person = is_english and normalise(word) in FIRST_PERSON
    return (capitalised(stem) if case == "capital" or first_person else stem) + apostrophe + ending


def respell(text: str, name: str) -> str:
    """With the case of a name such as iPhone, wherever that stands in the text."""
    place = text.lower().find(name.lower())
    return text if place < 0 or is_address(text) else recased(text, text[:place] + name + text[place + len(name) :])


def spacing(words: Transcript) -> Mask:
    """Whether a space goes before each word. None is added in a script that has none."""
    spaced, given = np.ones(len(words), dtype=bool), words.labels.get(notes.SPACE_BEFORE)
    unsure = ~map_distinct(str.isascii, words.word, bool)
    if given is not None:
        spaced, unsure = given != NO, unsure & (given == UNLABELLED)
    for row in (
        np.flatnonzero(unsure[1:] & ~map_distinct(str.isascii, words.word[:-1], bool) if unsure.any() else []) + 1
    ):
        spaced[row] = needs_space(words.word[row - 1], words.word[row])
    return spaced
