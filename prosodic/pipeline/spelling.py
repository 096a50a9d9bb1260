"""Putting case and marks on words without changing their letters. Writing the result again changes nothing."""

from functools import lru_cache

from prosodic.core.punctuation import MARKS, SENTENCE_MARKS, mark_class, split_mark
from prosodic.core.tokens import normalise

_WEAK_MARKS = frozenset(",;:，、…")


@lru_cache(1 << 16)
def written(word: str, mark: str, case: str, opens: bool) -> str:
    """`mark` is a punctuation class; `case` is a case class, or "keep". The word's own mark stays where it fits."""
    core, own, closers = split_mark(word)
    if mark in SENTENCE_MARKS:
        own = own if mark_class(own) in SENTENCE_MARKS or own in ("—", "--") else MARKS[mark]
        own = "" if own == "." and core.endswith(".") else own
    elif not (own and _WEAK_MARKS.issuperset(own.replace("...", "…"))):
        own = MARKS[mark]
    if word.startswith(("%", "<", "[")):
        return core + own + closers
    if case != "keep":
        core = _recased(core, core.upper() if case == "upper" and "'" not in core else core.lower())
    if opens or case in ("capital", "upper") or (case != "keep" and normalise(core).partition("'")[0] == "i"):
        place = next((place for place, letter in enumerate(core) if letter.isalnum()), 0)
        if core[place + 1 :] == core[place + 1 :].lower():  # not iPhone
            core = _recased(core, core[:place] + core[place : place + 1].upper() + core[place + 1 :])
    return core + own + closers


def _recased(word: str, other: str) -> str:
    """Some letters do not survive a change of case: ß would become SS."""
    return other if len(other) == len(word) and other.lower() == word.lower() else word


def ends_sentence(word: str) -> bool:
    own = split_mark(word)[1]
    return mark_class(own) in SENTENCE_MARKS or own == "—"
