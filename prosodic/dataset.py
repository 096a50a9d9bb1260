"""What a data directory holds, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from prosodic.transcript import Array, StreamKey, Transcript


@dataclass(frozen=True)
class Table:
    """A float32 matrix with named columns: a row per word or frame, NaN where undefined."""

    names: tuple[str, ...]
    values: Array

    def __getitem__(self, name: str) -> Array:
        return self.values[:, self.names.index(name)]


@dataclass(frozen=True)
class Dataset:
    transcript: Transcript
    # A `wav.scp` value for each stream that has audio: a path, or a command that ends in `|`.
    audio: Mapping[StreamKey, str] = field(default_factory=dict)
    # Phones in place of words, with the same streams.
    phones: Transcript | None = None
    # Per-word `f0_mean`, `f0_std` and `energy` from a corpus that ships them in place of audio.
    word_prosody: Table | None = None
