"""Words and feature columns as the network's input, and streams as windows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from prosodic.core.transcript import Array, Transcript, factorise
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import timing_columns

PIECES = 3  # a word is its first two word pieces and its last
_LONGEST_SPELLING = 40

# Column: the unit of its logarithmic scale, or None for one that is already on a sensible scale.
_COLUMNS = {
    "pause.after.seconds": 0.05,
    "pause.before.seconds": 0.05,
    "duration.word.seconds": 0.1,
    "duration.word.z": None,
    "duration.word.speaker_stretch": None,
    "duration.next_word.z": None,
    "duration.run.seconds": 0.5,
    "turn.others_after.words": 1.0,
    "turn.others_before.words": 1.0,
    "turn.others_after.seconds": 0.2,
    "turn.others_recent.seconds": None,
    "turn.others_next.seconds": None,
    "turn.others_next_onset.seconds": 0.2,
    "turn.others_last_onset.seconds": 0.2,
    "turn.overlap.fraction": None,
    "turn.in_turn.words": 5.0,
}
_FLAGGED = ("pause.after.seconds", "duration.word.seconds", "turn.others_after.words", "turn.others_next.seconds")
_MARKS = 2  # whether a given sentence ends here, and whether another speaker follows
_STEM_LETTERS = 3


def feature_count(copy_window: int) -> int:
    return len(_COLUMNS) + len(_FLAGGED) + 5 + (2 * (copy_window + 2) if copy_window else 0) + _MARKS


@dataclass(frozen=True)
class Inputs:
    """A row a word, then one row of padding, which the row number -1 selects."""

    pieces: Array
    features: Array
    sequences: list[Array]


@dataclass(frozen=True)
class Encoder:
    tokenizer: Tokenizer
    statistics: DurationStatistics
    copy_window: int = 0

    def encode(self, transcript: Transcript, sentences: list[Array] | None = None) -> Inputs:
        """Each stream is a sequence. Given `sentences` in conversation order, each recording is one instead."""
        table = {n: v.astype(np.float32) for n, v in timing_columns(transcript, self.statistics) if n in _COLUMNS}
        columns = [np.log1p(table[n].clip(0) / unit) / 2 if unit else table[n] for n, unit in _COLUMNS.items()]
        columns += [np.isfinite(table[name]) for name in _FLAGGED]
        pause, codes = table["pause.after.seconds"], transcript.token_codes[0]
        columns += [pause > 0.005, np.minimum(pause, 1), transcript.neighbour(1) < 0]
        columns += [codes == transcript.shifted(codes, offset, -1) for offset in (1, 2)]
        columns += copy_columns(transcript, self.copy_window) if self.copy_window else []
        features = np.zeros((len(transcript) + 1, feature_count(self.copy_window)), dtype=np.float32)
        for index, column in enumerate(columns):
            features[:-1, index] = np.nan_to_num(column.astype(np.float32)).clip(-5, 5)
        sequences = list(transcript.streams.values())
        if sentences is not None:
            order = np.concatenate(sentences)
            features[[rows[-1] for rows in sentences], -2] = 1
            features[order[:-1], -1] = np.diff(transcript.stream_codes[order]) != 0
            sequences = np.split(order, np.flatnonzero(np.diff(transcript.recording_codes[order])) + 1)
        pieces = self._pieces(transcript.token_codes[1])
        return Inputs(pieces[np.append(codes, -1)], features, sequences)

    def _pieces(self, tokens: list[str]) -> Array:
        spelled = [token[:_LONGEST_SPELLING].replace("'", " ").replace("<unk>", "[UNK]") for token in tokens]
        pieces = np.zeros((len(tokens) + 1, PIECES), dtype=np.int64)
        unknown = self.tokenizer.encode("[UNK]", add_special_tokens=False).ids
        for row, spelling in enumerate(spelled):
            ids = self.tokenizer.encode(spelling, add_special_tokens=False).ids or unknown
            ids = ids if len(ids) <= PIECES else [*ids[: PIECES - 1], ids[-1]]
            pieces[row, : len(ids)] = ids
        return pieces


def copy_columns(transcript: Transcript, window: int) -> list[Array]:
    """A repair is a rough copy of what it retracts, which a BiLSTM cannot see unaided.

    Ahead, then behind: whether the word (1) or its beginning (0.5) recurs at each distance, and whether it does so
    together with the next word, or the one before.
    """
    codes, tokens = transcript.token_codes
    stems = factorise(token.partition("'")[0].rstrip("-")[:_STEM_LETTERS] for token in tokens)[0][codes]
    columns = []
    for direction in (1, -1):
        offsets = range(direction, direction * (window + 1), direction)
        same = [[key == transcript.shifted(key, offset, -1) for offset in offsets] for key in (codes, stems)]
        likeness = list(np.array(same, dtype=np.float32).mean(axis=0))
        pairs = [np.max([like * transcript.shifted(like, side, 0) for like in likeness], axis=0) for side in (1, -1)]
        columns += likeness + pairs
    return columns


def windows(rows: Array, width: int, margin: int) -> Iterator[tuple[Array, slice]]:
    """Overlapping windows padded with -1, each with the part that it answers for."""
    step = width - 2 * margin
    if len(rows) <= step:  # padded only as far as its own length asks, so no result depends on other streams
        step = -(-len(rows) // 16) * 16
    padded = np.concatenate([np.full(margin, -1), rows, np.full(step + margin, -1)])
    for first in range(0, len(rows), step):
        yield padded[first : first + step + 2 * margin], slice(margin, margin + min(step, len(rows) - first))
