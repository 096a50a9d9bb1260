"""The two ways in which words reach a network: as a few word pieces each, or as an encoder's vectors."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from prosodic.core.arrays import Floats, Integers, Rows
from prosodic.core.errors import InputError
from prosodic.core.files import read_text, read_versioned, write_json, write_text
from prosodic.tagger.heads import Outputs
from prosodic.tagger.pieces import FRAME_PIECES, Frame, Speller
from prosodic.tagger.session import Run, load_network

PIECES = 3  # without an encoder, a word is its first two word pieces and its last
TOKENIZER, ENCODER, ENCODER_NETWORK = "tokenizer.json", "encoder.json", "encoder.onnx"
_FORMAT = 2
_LONGEST_SPELLING = 40
_REMEMBERED = 100_000


def load_tokenizer(folder: Path) -> Tokenizer:
    text = read_text(folder / TOKENIZER)
    try:
        return Tokenizer.from_str(text)
    except Exception as error:  # it has no exception class of its own to catch
        raise InputError(f"the tagger is damaged ({error})", "Copy or train it again.", path=folder) from None


@dataclass(frozen=True)
class WordPieces:
    tokenizer: Tokenizer
    _known: dict[str, list[int]] = field(default_factory=dict)

    def spell(self, tokens: list[str]) -> Integers:
        """A row for each token, filled up with 0, then one row of padding."""
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        return np.array([*(self._known.get(token) or self._pieces(token) for token in tokens), [0] * PIECES])

    def _pieces(self, token: str) -> list[int]:
        spelling = token[:_LONGEST_SPELLING].replace("'", " ").replace("<unk>", "[UNK]")
        ids = self.tokenizer.encode(spelling, add_special_tokens=False).ids or self._pieces("<unk>")
        ids = ids + [0] * (PIECES - len(ids)) if len(ids) <= PIECES else [*ids[: PIECES - 1], ids[-1]]
        self._known[token] = ids
        return ids

    def save(self, folder: Path) -> None:
        write_text(folder / TOKENIZER, self.tokenizer.to_str())


@dataclass(frozen=True)
class EncoderShape:
    outputs: Outputs
    frame: Frame
    vector: int
    width: int  # of a window, in pieces
    margin: int

    def save(self, folder: Path) -> None:
        write_json(folder / ENCODER, {"format": _FORMAT, **asdict(self)})


@dataclass(frozen=True)
class WordEncoder:
    """A fine-tuned encoder. It reads words alone, so its output serves whatever the times turn out to be."""

    shape: EncoderShape
    speller: Speller
    run: Run

    @classmethod
    def load(cls, folder: Path) -> "WordEncoder":
        stored = read_versioned(folder / ENCODER, _FORMAT)
        try:
            shape = EncoderShape(stored["outputs"], Frame(*stored["frame"]), *map(stored.__getitem__, _SIZES))
        except (LookupError, TypeError):
            raise InputError("the encoder is damaged", "Copy or train it again.", path=folder / ENCODER) from None
        return cls(shape, Speller(load_tokenizer(folder), shape.frame), load_network(folder / ENCODER_NETWORK))

    @property
    def columns(self) -> int:
        """Of `encode`: a word's vector, then the encoder's own logits."""
        return self.shape.vector + sum(map(len, self.shape.outputs.values()))

    def encode(self, spelled: Integers, opens: bool, closes: bool, output: str = "words") -> Floats:
        """A row for each word of one speaker. `opens` and `closes` say whether that is all the speaker said."""
        parts = []
        for read, answered in piece_windows((spelled >= 0).sum(axis=1), self.shape.width, self.shape.margin):
            window = self.speller.window(spelled[read], opens and read.start == 0, closes and read.stop == len(spelled))
            found = self.run(output, {"pieces": window.pieces[None], "first": window.first, "last": window.last})
            parts.append(found[answered.start - read.start : answered.stop - read.start])
        return np.concatenate(parts)


_SIZES = ("vector", "width", "margin")


def piece_windows(counts: Integers, width: int, margin: int) -> Iterator[tuple[slice, slice]]:
    """The words that each window reads, and those that it answers for, given each word's number of pieces."""
    reached: Rows = np.concatenate([[0], np.cumsum(counts)])
    room, done = width - FRAME_PIECES, 0
    while done < len(counts):
        first = int(reached.searchsorted(reached[done] - margin))
        stop = max(int(reached.searchsorted(reached[first] + room, side="right")) - 1, done + 1)
        sure = stop if stop == len(counts) else max(int(reached.searchsorted(reached[stop] - margin)), done + 1)
        yield slice(first, stop), slice(done, sure)
        done = sure
