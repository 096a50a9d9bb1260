"""An N-gram language model over word strings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.formats.arpa import IMPOSSIBLE, Arpa, Section, read_arpa, write_arpa
from prosodic.models.backoff import Automaton, score_words
from prosodic.models.kneser_ney import estimate

UNKNOWN, START, END = MARKS = ("<unk>", "<s>", "</s>")
Sequences = Sequence[Sequence[str] | Array]


def repeated_words(sequences: Sequences) -> list[str]:
    """The words seen twice or more. The rest stand in for unseen words, which is how <unk> learns its contexts."""
    return sorted(word for word, count in Counter(chain.from_iterable(sequences)).items() if count > 1)


class Vocabulary:
    """Codes for words. A word outside it, or one spelled like a `reserved` token, reads as <unk>."""

    def __init__(self, words: Sequence[str], reserved: Iterable[str] = ()) -> None:
        self.words = words
        self.codes: Mapping[str, int] = {word: code for code, word in enumerate(words)}
        self._readable = {**self.codes, **dict.fromkeys((START, END, *reserved), self.codes[UNKNOWN])}

    @classmethod
    def of(cls, words: Iterable[str], reserved: Sequence[str] = ()) -> "Vocabulary":
        """Add the marks, and leave out what ARPA cannot spell: empty words and those with white space."""
        plain = sorted(word for word in set(words) - {*MARKS, *reserved} if word.split() == [word])
        return cls([*MARKS, *reserved, *plain], reserved)

    def encode(self, sequences: Sequences) -> tuple[Array, Array]:
        """All the codes end to end, and the bounds of each sequence among them."""
        bounds = np.cumsum([0, *map(len, sequences)])
        codes = map(self._readable.get, chain.from_iterable(sequences), repeat(self.codes[UNKNOWN]))
        return np.fromiter(codes, np.int64, bounds[-1]), bounds

    def enclose(self, codes: Array, bounds: Array) -> Array:
        """Put <s> and </s> around each sequence."""
        marks = np.tile([self.codes[START], self.codes[END]], len(bounds) - 1)
        return np.insert(codes, np.repeat(bounds, 2)[1:-1], marks)


@dataclass(frozen=True, eq=False)
class NgramModel:
    vocabulary: Vocabulary
    automaton: Automaton

    @classmethod
    def train(cls, sequences: Sequences, order: int, vocabulary: Iterable[str] | None = None) -> "NgramModel":
        """Interpolated modified Kneser-Ney. The vocabulary defaults to `repeated_words(sequences)`."""
        known = Vocabulary.of(repeated_words(sequences) if vocabulary is None else vocabulary)
        text = known.enclose(*known.encode(sequences))
        return cls.from_text(known, text, text == known.codes[START], order)

    @classmethod
    def from_text(cls, vocabulary: Vocabulary, text: Array, opens: Array, order: int) -> "NgramModel":
        """Train on word codes. No N-gram reaches back past a place that `opens` marks."""
        if order < 1:
            raise InputError(f"an N-gram order of {order} is too low", "Give 1 or more.")
        levels = estimate(text, opens, len(vocabulary.words), order, vocabulary.codes[START])
        return cls(vocabulary, Automaton.of(levels))

    @property
    def order(self) -> int:
        return len(self.automaton.level_ends) - 1

    @cached_property
    def start_state(self) -> int:
        return int(self.automaton.state[self.vocabulary.codes[START] + 1])

    def log_probabilities(self, sequences: Sequences, mixed_with: "NgramModel | None" = None) -> Array:
        """Each sequence's natural log probability, </s> included. A second model is mixed in evenly, word by word."""
        scores, bounds = self._word_scores(sequences)
        if mixed_with:
            scores = np.logaddexp(scores, mixed_with._word_scores(sequences)[0]) - np.log(2)
        return np.bincount(np.repeat(np.arange(len(sequences)), np.diff(bounds) + 1), scores, len(sequences))

    def _word_scores(self, sequences: Sequences) -> tuple[Array, Array]:
        codes, bounds = self.vocabulary.encode(sequences)
        return score_words(self.automaton, codes, bounds, self.start_state, self.vocabulary.codes[END]), bounds

    def to_arpa(self, comments: tuple[str, ...] = ()) -> Arpa:
        return Arpa(list(self.vocabulary.words), self.automaton.sections(), comments)

    @classmethod
    def from_arpa(cls, arpa: Arpa) -> "NgramModel":
        """A mark that the file lacks, as <unk> in a closed vocabulary, is added as all but impossible."""
        words = arpa.words if UNKNOWN in arpa.words else [UNKNOWN if w == "<UNK>" else w for w in arpa.words]
        absent = [mark for mark in MARKS if mark not in words]
        unigrams, *longer = arpa.sections
        unigrams = Section(
            np.append(unigrams.grams, np.arange(len(words), len(words) + len(absent)))[:, None],
            np.append(unigrams.log_probability, np.full(len(absent), IMPOSSIBLE)),
            np.append(unigrams.log_backoff, np.zeros(len(absent))),
        )
        return cls(Vocabulary(words + absent), Automaton.from_sections([unigrams, *longer], len(words + absent)))

    def save(self, path: StrPath) -> None:
        write_arpa(path, self.to_arpa())

    @classmethod
    def load(cls, path: StrPath) -> "NgramModel":
        return cls.from_arpa(read_arpa(path))
