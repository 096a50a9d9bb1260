"""Which words are fillers or retracted, and which of them are sure enough to leave out."""

from collections.abc import Iterator

import numpy as np

from prosodic.core.arrays import Mask, Probabilities, Rows, Strings, map_distinct
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.languages import english
from prosodic.languages.marks import OPENERS, split_mark
from prosodic.languages.tokens import is_noise
from prosodic.pipeline.own_marks import Own, OwnMarks
from prosodic.pipeline.score import Scores

_LONGEST_COPY = 4  # words
_REPEATED, _CUT_OFF, _RETRACTED = 0.3, 0.3, 0.95  # how sure the model must be of each kind


def fillers(words: Transcript, own: OwnMarks) -> Mask:
    """Not the ER, and not the first half of "uh huh"."""
    codes, tokens = words.token_codes
    found = np.array([token in english.FILLED_PAUSES for token in tokens], dtype=bool)[codes]
    rows = np.flatnonzero(found)
    acronyms = own.cased[rows] & map_distinct(lambda word: word.isupper() and word[0] != "%", words.word[rows], bool)
    following = words.shifted(words.tokens, 1, "")[rows]
    halves = (words.tokens[rows] == "uh") & (own.mark[rows] == Own.NONE) & (following == english.AFTER_UH)
    found[rows[acronyms | halves]] = False
    return found


def marked_disfluencies(words: Transcript, own: OwnMarks, scores: Scores, is_english: Mask) -> Strings:
    marked = np.full(len(words), None, dtype=object)
    marked[_reparandum(scores) >= scores.threshold("reparandum")] = "reparandum"
    marked[fillers(words, own) & is_english] = "filler"
    return marked


def _reparandum(scores: Scores) -> Probabilities:
    if scores.evidence and "reparandum" not in scores.posteriors:
        raise InputError("this model does not mark disfluencies", "Leave out --model: the shipped ones do.")
    return scores.of("reparandum")


def removable(words: Transcript, own: OwnMarks, scores: Scores, ends: Mask, is_english: Mask) -> Mask:
    """What `--clean` leaves out: noises, filled pauses, and words that the speaker says again or breaks off."""
    filled = fillers(words, own) & is_english
    gone, retracted = filled.copy(), _reparandum(scores)
    order = words.stream_order[((words.tokens != "") & ~filled)[words.stream_order]]
    for rows in _said_again(words, order, retracted, ends | own.ends):
        gone[rows] = True
    gone[_broken_off(words, order, retracted, is_english)] = True
    quoted = map_distinct(lambda word: word[:1] in OPENERS or bool(split_mark(word).closers), words.word, bool)
    return (gone & ~quoted) | map_distinct(is_noise, words.word, bool)


def _broken_off(words: Transcript, order: Rows, retracted: Probabilities, is_english: Mask) -> Rows:
    """A fragment that the next word completes, or that the model doubts. Not the "pre-" of "pre- and post-war"."""
    places = np.flatnonzero((is_english & map_distinct(lambda token: token.endswith("-"), words.tokens, bool))[order])
    rows, following = order[places], order[(places + 1).clip(max=len(order) - 1)]
    pairs = zip(words.tokens[rows], words.tokens[following], strict=True)
    completed = np.array([after.startswith(token[:-1]) and token[:-1].isalpha() for token, after in pairs], dtype=bool)
    return rows[(completed & (rows != following)) | (retracted[rows] >= _CUT_OFF)]


def _said_again(words: Transcript, order: Rows, retracted: Probabilities, ends: Mask) -> Iterator[Rows]:
    """Runs of words that the next words repeat, or, if the model is surer still, begin in the same way."""
    codes, tokens = words.token_codes
    meant = np.array([_is_said_twice_on_purpose(token) for token in tokens], dtype=bool)[codes[order]]
    codes, streams, likely, ends = codes[order], words.stream_codes[order], retracted[order], ends[order]
    for length in range(1, min(_LONGEST_COPY + 1, len(order))):
        firsts = np.flatnonzero((codes[:-length] == codes[length:]) & (streams[:-length] == streams[length:]))
        run = firsts[:, None] + np.arange(length)
        copied = (codes[run] == codes[(run + length).clip(max=len(order) - 1)]).all(axis=1)
        sure = np.where(copied, likely[run].max(axis=1) >= _REPEATED, likely[run].min(axis=1) >= _RETRACTED)
        yield order[run[sure & ~ends[run].any(axis=1) & ~meant[run].all(axis=1)]].ravel()


def _is_said_twice_on_purpose(token: str) -> bool:
    """Digits and spelled letters are content, and so is the emphasis of "very very"."""
    spelled = len(token) == 1 and token not in ("i", "a")
    return spelled or token in english.NUMBERS or token in english.DOUBLED or any(map(str.isdigit, token))
