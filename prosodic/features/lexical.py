"""Which word N-grams are present at each boundary or in each unit, as a sparse matrix."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript

Gram = tuple[str, ...]  # a template's name, then its words: ("w0 w1", "right", "so")

BOUNDARY_OFFSETS = ((0,), (1,), (0, 1), (-1, 0), (-1, 0, 1), (0, 1, 2))
CAUSAL_OFFSETS = ((0,), (-1, 0), (-2, -1, 0))
_MARKS = ("", "<s>", "</s>")  # code 0 fills the unused places of a key
_START, _END = 1, 2
_PLACES, _BITS = 3, 20  # a key is a template's index, then three token codes


@dataclass(frozen=True, eq=False)
class Grams:
    """A row for each example and a column for each N-gram seen. Only `gram` and `rows_with` deal in strings."""

    templates: tuple[str, ...]
    tokens: list[str]
    keys: Array  # of the columns, sorted
    presence: csc_array

    def __len__(self) -> int:
        return self.presence.shape[0]

    def take(self, rows: Array) -> "Grams":
        return replace(self, presence=self.presence.tocsr()[rows].tocsc())

    def gram(self, column: int) -> Gram:
        key = int(self.keys[column])
        codes = ((key >> _BITS * place) % (1 << _BITS) for place in reversed(range(_PLACES)))
        return self.templates[key >> _BITS * _PLACES], *(self.tokens[code] for code in codes if code)

    def rows_with(self, gram: Gram) -> Array:
        """The rows that hold `gram`, which may come from other text."""
        template, *words = gram
        if template not in self.templates:
            raise InputError(f"the model needs N-grams of the form '{template}'", "Use the features it was trained on.")
        if len(words) > _PLACES or not all(word in self._codes for word in words):
            return self.presence.indices[:0]
        key = _key(self.templates.index(template), [self._codes[word] for word in words])
        first, last = self.presence.indptr[[self.keys.searchsorted(key), self.keys.searchsorted(key, "right")]]
        return self.presence.indices[first:last]

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {token: code for code, token in enumerate(self.tokens) if code}


def boundary_grams(transcript: Transcript, causal: bool = False) -> Grams:
    """The 2006 paper's N-grams around the gap after each word w0, within its stream. `causal` ones end at w0."""
    codes, tokens = _token_codes(transcript)
    rows = np.arange(len(transcript))
    found = {
        " ".join(f"w{o}" for o in offsets): (
            rows,
            [transcript.shifted(codes, o, _START if o < 0 else _END) for o in offsets],
        )
        for offsets in (CAUSAL_OFFSETS if causal else BOUNDARY_OFFSETS)
    }
    if not causal:
        found["w0==w1"] = np.flatnonzero(codes == transcript.shifted(codes, 1, _END)), []
    return _collect(found, tokens, len(transcript))


def unit_grams(transcript: Transcript, units: Sequence[Array]) -> Grams:
    """The bag of 1- to 3-grams of each unit, given as its rows, with marks for its start and end."""
    codes, tokens = _token_codes(transcript)
    lengths = np.array([len(unit) + 2 for unit in units], dtype=np.int64)
    owner, ends = np.repeat(np.arange(len(units)), lengths), np.cumsum(lengths)
    text = np.zeros(len(owner), dtype=np.int64)
    text[ends - lengths], text[ends - 1] = _START, _END
    is_word = text == 0
    text[is_word] = codes[np.concatenate([np.empty(0, dtype=np.int64), *units]).astype(np.int64)]
    found = {}
    for n in range(1, _PLACES + 1):
        starts = np.flatnonzero(is_word if n == 1 else np.arange(len(text)) + n <= ends[owner])
        found[f"{n}-gram"] = owner[starts], [text[starts + place] for place in range(n)]
    return _collect(found, tokens, len(units))


def _token_codes(transcript: Transcript) -> tuple[Array, list[str]]:
    codes, tokens = transcript.token_codes
    if len(tokens) + len(_MARKS) > 1 << _BITS:
        raise InputError(f"{len(tokens):,} distinct words are too many for N-gram features", "Split the input.")
    return codes + len(_MARKS), [*_MARKS, *tokens]


def _key(template: int, codes: Iterable[int | Array]) -> int | Array:
    return sum((c << _BITS * (_PLACES - 1 - place) for place, c in enumerate(codes)), template << _BITS * _PLACES)


def _collect(found: dict[str, tuple[Array, list[Array]]], tokens: list[str], count: int) -> Grams:
    """`found` gives, for each template, the row and the token codes of every occurrence."""
    keys, columns = [np.empty(0, dtype=np.int64)], []
    for template, (rows, codes) in enumerate(found.values()):
        distinct, inverse = np.unique(np.broadcast_to(_key(template, codes), rows.shape), return_inverse=True)
        columns.append(inverse + sum(map(len, keys)))
        keys.append(distinct)
    places = tuple(np.concatenate(axis, dtype=np.int32) for axis in ([rows for rows, _ in found.values()], columns))
    presence = csc_array((np.ones(len(places[0]), dtype=bool), places), shape=(count, sum(map(len, keys))))
    return Grams(tuple(found), tokens, np.concatenate(keys), presence)
