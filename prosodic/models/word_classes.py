"""Rare words as a few classes, which share what little each word could teach about the gaps beside it."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain

_ENDING = re.compile(r"(?:-|ing|ed|ly|'s|s|\d)$")
_WORDS_PER_COUNT = 13_000
_LARGEST_COUNT = 40

Sequences = Sequence[Sequence[str]]


def frequent_words(sequences: Sequences) -> set[str]:
    counts = Counter(chain.from_iterable(sequences))
    least = min(max(counts.total() // _WORDS_PER_COUNT, 2), _LARGEST_COUNT)
    return {word for word, count in counts.items() if count >= least}


def with_word_classes(sequences: Sequences, known: Container[str]) -> list[list[str]]:
    """
    >>> with_word_classes([["we", "tiled", "th-", "42", "roof"]], {"we"})
    [['we', '<rare:ed>', '<rare:->', '<rare:0>', '<unk>']]
    """
    names = {word: word if word in known else _word_class(word) for word in set(chain.from_iterable(sequences))}
    return [list(map(names.__getitem__, sequence)) for sequence in sequences]


def _word_class(word: str) -> str:
    ending = _ENDING.search(word)
    return f"<rare:{'0' if ending[0].isdigit() else ending[0]}>" if ending else "<unk>"
