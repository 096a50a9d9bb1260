"""A trained tagger: a folder with an ONNX network, perhaps an encoder below it, and their description."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array, Floats, Integers, Probabilities, Rows
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.labels import STYLES
from prosodic.core.progress import progress
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.tagger.description import DESCRIPTION, Description
from prosodic.tagger.heads import head_of, output_name, output_slices
from prosodic.tagger.inputs import input_matrix
from prosodic.tagger.session import load_network
from prosodic.tagger.windows import batches, sequences, windows
from prosodic.tagger.words import ENCODER, WordEncoder, WordPieces, load_tokenizer

SHIPPED = Path(__file__).with_name("shipped")
FAST, LIVE = SHIPPED / "fast", SHIPPED / "live"
NETWORK, DURATIONS = "network.onnx", "durations.json"
_SHARE_WORDS = 4096  # a thread's task, and as many words as have their vectors in memory at once
_CONTEXT_WORDS = 32

Forward = Callable[[Array, Floats], Floats]  # from windows of words and of their features, to logits


class _Stretch(NamedTuple):
    """A sequence, or a part of a long one with some context on each side."""

    rows: Rows
    answered: slice
    opens: bool
    closes: bool


@dataclass
class Tagger:
    description: Description
    statistics: DurationStatistics
    words: WordPieces | WordEncoder
    forward: Forward
    partner: "Tagger | None" = None

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        tagger = cls.load_alone(folder)
        if tagger.description.partner:
            tagger.partner = tagger.load_partner(folder.resolve().parent / tagger.description.partner)
        return tagger

    @classmethod
    def load_alone(cls, folder: Path, network_file: Path | None = None) -> "Tagger":
        description, run = Description.load(folder), load_network(network_file or folder / NETWORK)
        words = WordEncoder.load(folder) if (folder / ENCODER).exists() else WordPieces(load_tokenizer(folder))
        name = "vectors" if isinstance(words, WordEncoder) else "pieces"

        def forward(said: Array, features: Floats) -> Floats:
            return run("logits", {name: said, "features": features})

        return cls(description, DurationStatistics.load(folder / DURATIONS), words, forward)

    def load_partner(self, folder: Path) -> "Tagger":
        if not (folder / DESCRIPTION).exists():
            raise InputError("the tagger's partner is missing", "Copy the two folders together.", path=folder)
        partner = Tagger.load_alone(folder)
        if list(partner.description.outputs.items()) != list(self.description.outputs.items()):
            raise InputError("the partner has other outputs", "Train both on the same sources.", path=folder)
        return partner

    def output(self, head: str, style: str) -> str | None:
        """The output for this head and style; a model that knows one style uses it for both."""
        names = [output_name(head, choice) for choice in (style, *STYLES)]
        return next((name for name in names if name in self.description.outputs), None)

    def threshold(self, output: str) -> float:
        return self.description.thresholds.get(output, 0.5)

    def logits(
        self,
        transcript: Transcript,
        sentences: list[Rows] | None = None,
        jobs: int = 1,
        excerpt: bool = False,
        live: StreamKey | None = None,
    ) -> Floats:
        """An `excerpt` is cut from longer speech, so its edges are not those of sentences.

        So is a `live` stream, and of that alone the logits are wanted.
        """
        logits = self._own_logits(transcript, sentences, jobs, excerpt, live)
        if self.partner:
            second, shape = self.partner.logits(transcript, sentences, jobs, excerpt, live), self.description
            slices, timed = output_slices(shape.outputs), transcript.timed
            for rows, weights in ((timed, shape.partner_weights), (~timed, shape.untimed_partner_weights)):
                for output, (own, other) in weights.items():
                    cells = rows, slices[output]
                    logits[cells] = own * logits[cells] + other * second[cells]
        return logits

    def _own_logits(
        self, transcript: Transcript, sentences: list[Rows] | None, jobs: int, excerpt: bool, live: StreamKey | None
    ) -> Floats:
        shape = self.description
        given = sentences if shape.given_sentences else None
        features = input_matrix(transcript, shape.inputs, self.statistics, given)
        codes, tokens = transcript.token_codes
        spelled = (self.words.speller if isinstance(self.words, WordEncoder) else self.words).spell(tokens)
        logits = np.zeros((len(transcript), sum(map(len, shape.outputs.values()))), dtype=np.float32)

        def tag(share: list[_Stretch]) -> None:
            rows = np.concatenate([*(stretch.rows for stretch in share), [-1]])
            found = self._tag(share, self._said(share, spelled, codes), features[rows])
            first = 0
            for stretch in share:
                logits[stretch.rows[stretch.answered]] = found[first : first + len(stretch.rows)][stretch.answered]
                first += len(stretch.rows)

        wanted = (
            [rows for key, rows in transcript.streams.items() if key == live] if live else sequences(transcript, given)
        )
        _run_all(tag, list(self._shares(wanted, excerpt or bool(live))), jobs)
        return logits

    def _shares(self, whole: list[Rows], excerpt: bool) -> Iterator[list[_Stretch]]:
        """Short sequences share a task, unless the network's 8-bit arithmetic would let one sway another."""
        share: list[_Stretch] = []
        size = 0
        for rows in whole:
            longest = _SHARE_WORDS if self.description.steady else len(rows)
            for first in range(0, len(rows), longest):
                start, stop = max(first - _CONTEXT_WORDS, 0), first + longest + _CONTEXT_WORDS
                answered = slice(first - start, first - start + longest)
                edges = (False, False) if excerpt else (start == 0, stop >= len(rows))
                share.append(_Stretch(rows[start:stop], answered, *edges))
                size += len(share[-1].rows)
                if size >= _SHARE_WORDS or not self.description.steady:
                    yield share
                    share, size = [], 0
        if share:
            yield share

    def _said(self, share: list[_Stretch], spelled: Integers, codes: Integers) -> Array:
        """What the network reads of each word of the share, then one row of padding."""
        if isinstance(self.words, WordPieces):
            return spelled[np.concatenate([*(codes[stretch.rows] for stretch in share), [-1]])]
        vectors = [self.words.encode(spelled[codes[part.rows]], part.opens, part.closes) for part in share]
        return np.concatenate([*vectors, np.zeros_like(vectors[0][:1])])

    def _tag(self, share: list[_Stretch], said: Array, features: Floats) -> Floats:
        shape, edges = self.description, np.cumsum([0, *(len(stretch.rows) for stretch in share)])
        cut = (windows(np.arange(edges[i], edges[i + 1]), shape.width, shape.margin) for i in range(len(share)))
        logits = np.empty((edges[-1], sum(map(len, shape.outputs.values()))), dtype=np.float32)
        for batch in batches(chain.from_iterable(cut)):
            grid = np.array([window.rows for window in batch])
            for (rows, answered), result in zip(batch, self.forward(said[grid], features[grid]), strict=True):
                logits[rows[answered]] = result[answered]
        return logits

    def calibrated(self, output: str, logits: Floats) -> Floats:
        scale, shift = self.description.calibration.get(output, (1.0, 0.0))
        scores = logits * scale
        scores[:, 1:2] += shift
        return scores

    def posteriors(
        self, logits: Floats, audio_features: Table | None = None, outputs: Sequence[str] | None = None
    ) -> dict[str, Probabilities]:
        """Calibrated class probabilities for the given outputs, or all."""
        shape, slices, found = self.description, output_slices(self.description.outputs), {}
        for output in slices if outputs is None else outputs:
            scores = self.calibrated(output, logits[:, slices[output]])
            if audio_features is not None and head_of(output) in shape.audio:
                scores[:, 1] += shape.audio[head_of(output)].shift(audio_features)
            scores = np.exp(scores - scores.max(axis=1, keepdims=True))
            found[output] = scores / scores.sum(axis=1, keepdims=True)
        return found


def _run_all(task: Callable[[list[_Stretch]], None], shares: list[list[_Stretch]], jobs: int) -> None:
    """onnxruntime lets go of the interpreter's lock, so threads use the cores."""
    if jobs == 1 or len(shares) == 1:
        deque(progress(map(task, shares), len(shares)), maxlen=0)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs)
    try:
        deque(progress(pool.map(task, shares), len(shares)), maxlen=0)
    finally:
        pool.shutdown(cancel_futures=True)


def pooled_posteriors(by_word: Probabilities, sentences: Sequence[Rows]) -> Probabilities:
    """The geometric mean of the words' posteriors in each sentence."""
    lengths = np.array([len(rows) for rows in sentences])
    totals = np.add.reduceat(np.log(by_word[np.concatenate(sentences)] + 1e-12), np.cumsum(lengths) - lengths)
    pooled = np.exp(totals / lengths[:, None])
    return pooled / pooled.sum(axis=1, keepdims=True)
