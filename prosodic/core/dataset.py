"""What a data directory holds, in memory."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.transcript import StreamKey, Transcript

WORD_PROSODY_COLUMNS = ("f0_mean", "f0_std", "energy")


@dataclass(frozen=True)
class Table:
    """A float32 matrix with named columns: a row per word or frame, NaN where undefined."""

    names: tuple[str, ...]
    values: Array

    def __getitem__(self, name: str) -> Array:
        return self.values[:, self.names.index(name)]

    @classmethod
    def of(cls, columns: Mapping[str, Array], rows: int) -> "Table":
        values = np.empty((rows, len(columns)), dtype=np.float32, order="F")
        for index, column in enumerate(columns.values()):
            values[:, index] = column
        return cls(tuple(columns), values)

    def select(self, names: Sequence[str]) -> "Table":
        return Table(tuple(names), self.values[:, [self.names.index(name) for name in names]])

    def take(self, rows: Array) -> "Table":
        return Table(self.names, self.values[rows])


@dataclass(frozen=True)
class Dataset:
    transcript: Transcript
    # A `wav.scp` value for each stream that has audio: a path, or a command that ends in `|`.
    audio: Mapping[StreamKey, str] = field(default_factory=dict)
    # Phones in place of words, with the same streams.
    phones: Transcript | None = None
    # `WORD_PROSODY_COLUMNS` from a corpus that ships them in place of audio.
    word_prosody: Table | None = None
    # Which channel of its audio a stream is, where `segments` says so.
    channels: Mapping[StreamKey, int] = field(default_factory=dict)

    def take(self, rows: Array) -> "Dataset":
        """The given words, with the audio and phones of their streams."""
        transcript = self.transcript.take(rows)
        phones = self.phones
        if phones is not None:
            kept = np.array([key in transcript.streams for key in phones.streams], dtype=bool)
            phones = phones.take(kept[phones.stream_codes])
        audio = {key: source for key, source in self.audio.items() if key in transcript.streams}
        return Dataset(transcript, audio, phones, self.word_prosody and self.word_prosody.take(rows), self.channels)

    def only(self, recordings: Collection[str]) -> "Dataset":
        kept = [rows for name, rows in self.transcript.recordings.items() if name in recordings]
        return self.take(np.concatenate([np.empty(0, dtype=np.int64), *kept]))
