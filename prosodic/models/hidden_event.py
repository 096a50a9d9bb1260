"""The hidden-event language model: an N-gram over words and the event tokens between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.formats.arpa import read_arpa, write_arpa
from prosodic.models.lattice import Lattice
from prosodic.models.ngram import END, MARKS, START, NgramModel, Sequences, Vocabulary, repeated_words

_CLASSES_COMMENT = "classes:"
_UNLABELLED, _NO_TOKEN = -1, -2


def event_tokens(classes: Sequence[str]) -> list[str]:
    """The token of each class but the first.

    >>> event_tokens(["fluent", "sentence", "<repair>"])
    ['<sentence>', '<repair>']
    """
    return [f"<{name.strip('<>')}>" for name in classes[1:]]


@dataclass(frozen=True, eq=False)
class HiddenEventModel:
    language_model: NgramModel
    classes: tuple[str, ...]

    @classmethod
    def train(
        cls, sequences: Sequences, events: Sequence[Array], classes: Sequence[str], order: int
    ) -> "HiddenEventModel":
        """`events[i][j]` is the class of the gap after `sequences[i][j]`. No N-gram spans a gap of class -1."""
        tokens = event_tokens(classes)
        if len({*tokens, *MARKS}) < len(tokens) + len(MARKS) or any(name.split() != [name] for name in classes):
            raise InputError(f"cannot name events {list(classes)}", "Use distinct single words other than s and unk.")
        if list(map(len, sequences)) != list(map(len, events)):
            raise ValueError("there must be one event for each token")
        vocabulary = Vocabulary.of(repeated_words(sequences), tokens)
        words, bounds = vocabulary.encode(sequences)
        gaps = np.concatenate([np.empty(0), *events]).astype(np.int64)
        gap_codes = np.array([_NO_TOKEN, *(vocabulary.codes[token] for token in tokens), _UNLABELLED])[gaps]
        text = vocabulary.enclose(np.column_stack([words, gap_codes]).ravel(), 2 * bounds)
        text = text[text != _NO_TOKEN]
        opens = (text == vocabulary.codes[START]) | np.roll(text == _UNLABELLED, 1)
        alone = opens & np.roll(opens | (text == _UNLABELLED), -1)
        kept = (text != _UNLABELLED) & ~alone
        return cls(NgramModel.from_text(vocabulary, text[kept], opens[kept], order), tuple(classes))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.language_model.vocabulary.words, event_tokens(self.classes))

    def lattice(self, sequences: Sequences) -> Lattice:
        """Every way to put events after the tokens, scored once."""
        model, codes = self.language_model, self._vocabulary.codes
        events = np.array([codes[token] for token in event_tokens(self.classes)], dtype=np.int64)
        return Lattice(model.automaton, *self._vocabulary.encode(sequences), events, model.start_state, codes[END])

    def save(self, path: StrPath) -> None:
        write_arpa(path, self.language_model.to_arpa((" ".join([_CLASSES_COMMENT, *self.classes]),)))

    @classmethod
    def load(cls, path: StrPath) -> "HiddenEventModel":
        arpa = read_arpa(path)
        listed = (comment.split()[1:] for comment in arpa.comments if comment.startswith(_CLASSES_COMMENT + " "))
        classes = next(listed, [])
        if not classes:
            remedy = f"Begin the file with a line such as '# {_CLASSES_COMMENT} none sentence'."
            raise InputError("the language model does not list its event classes", remedy, path=path)
        if absent := sorted(set(event_tokens(classes)) - set(arpa.words)):
            raise InputError(f"no 1-gram for {' '.join(absent)}", "Train on text with these tokens.", path=path)
        return cls(NgramModel.from_arpa(arpa), tuple(classes))
