"""Words as a pretrained encoder reads them: real word pieces, in windows that say whether the speech goes on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from prosodic.core.arrays import Integers, Rows
from prosodic.languages.english import FIRST_PERSON

MOST_PIECES = 6  # of one word: its first five and its last
FRAME_PIECES = 4  # a window's opening and closing pieces, and a piece on each side for speech that goes on
_LONGEST_SPELLING = 40


class Frame(NamedTuple):
    """The ids of the pieces that stand for no word."""

    opening: int
    closing: int
    goes_on: int
    unknown: int


class Window(NamedTuple):
    pieces: Integers
    first: Rows  # of each word's pieces
    last: Rows


@dataclass(frozen=True)
class Speller:
    tokenizer: Tokenizer
    frame: Frame

    def spell(self, tokens: Sequence[str]) -> Integers:
        """A row of piece ids for each token, filled up with -1."""
        table = np.full((len(tokens), MOST_PIECES), -1)
        for row, token in enumerate(tokens):
            ids = self._pieces(token[:_LONGEST_SPELLING])
            ids = ids if len(ids) <= MOST_PIECES else [*ids[: MOST_PIECES - 1], ids[-1]]
            table[row, : len(ids)] = ids
        return table

    def _pieces(self, token: str) -> list[int]:
        """A cased encoder knows a name as one capitalised piece. The choice follows from the token alone."""
        if token == "<unk>":
            return [self.frame.unknown]
        ids = self._encode(token.capitalize() if token in FIRST_PERSON else token)
        if len(ids) > 1:
            whole = (found for form in (token.capitalize(), token.upper()) if len(found := self._encode(form)) == 1)
            return next(whole, ids)
        return ids or [self.frame.unknown]

    def _encode(self, spelling: str) -> list[int]:
        ids: list[int] = self.tokenizer.encode(" " + spelling, add_special_tokens=False).ids
        return ids

    def window(self, spelled: Integers, opens: bool, closes: bool) -> Window:
        """`spelled` has a row a word. `opens` and `closes` say whether the speaker's words begin and end with it."""
        frame, counts = self.frame, (spelled >= 0).sum(axis=1)
        before = [frame.opening] if opens else [frame.opening, frame.goes_on]
        after = [frame.closing] if closes else [frame.goes_on, frame.closing]
        last = len(before) + np.cumsum(counts) - 1
        return Window(np.concatenate([before, spelled[spelled >= 0], after]), last - counts + 1, last)
