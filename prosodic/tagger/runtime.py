"""A trained tagger: a folder with an ONNX network, its tokenizer, duration statistics and calibration."""

import os
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_bytes, read_json, read_text, write_json, write_text
from prosodic.core.labels import STYLES
from prosodic.core.transcript import Array, Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.tagger.audio_head import AudioHead
from prosodic.tagger.heads import Outputs, head_of, output_name, output_slices
from prosodic.tagger.inputs import Encoder, windows

SHIPPED = Path(__file__).with_name("shipped")
DESCRIPTION, NETWORK, _TOKENIZER, _DURATIONS = "tagger.json", "network.onnx", "tokenizer.json", "durations.json"
_FORMAT = 1
_BATCH_WINDOWS = 8

Forward = Callable[[Array, Array], Array]


@dataclass
class Description:
    outputs: Outputs
    width: int
    margin: int
    given_sentences: bool
    copy_window: int = 0
    calibration: dict[str, list[float]] = field(default_factory=dict)  # scale and shift of a two-class output's logit
    thresholds: dict[str, float] = field(default_factory=dict)
    audio: dict[str, list[float]] = field(default_factory=dict)


@dataclass
class Tagger:
    description: Description
    encoder: Encoder
    forward: Forward

    @classmethod
    def load(cls, folder: Path = SHIPPED, network_file: Path | None = None) -> "Tagger":
        import onnxruntime

        stored = read_json(folder / DESCRIPTION)
        if not isinstance(stored, dict) or stored.pop("format", None) != _FORMAT:
            raise InputError("not a tagger that this release reads", "Upgrade prosodic.", path=folder / DESCRIPTION)
        network, tokenizer = read_bytes(network_file or folder / NETWORK), read_text(folder / _TOKENIZER)
        statistics, options = DurationStatistics.load(folder / _DURATIONS), onnxruntime.SessionOptions()
        threads = os.environ.get("OMP_NUM_THREADS", "")
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 1
        try:
            session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
            description = Description(**stored)
            encoder = Encoder(Tokenizer.from_str(tokenizer), statistics, description.copy_window)
        except Exception as error:  # neither library has an exception class of its own to catch
            raise InputError(f"the tagger is damaged ({error})", "Copy or train it again.", path=folder) from None

        def forward(pieces: Array, features: Array) -> Array:
            logits: Array = session.run(None, {"pieces": pieces, "features": features})[0]
            return logits

        return cls(description, encoder, forward)

    def save(self, folder: Path) -> None:
        """Everything but the network, which `export` writes."""
        write_text(folder / _TOKENIZER, self.encoder.tokenizer.to_str())
        self.encoder.statistics.save(folder / _DURATIONS)
        write_json(folder / DESCRIPTION, {"format": _FORMAT, **asdict(self.description)})

    def output(self, head: str, style: str) -> str | None:
        """The output for this head and style; a model that knows one style uses it for both."""
        names = [output_name(head, choice) for choice in (style, *STYLES)]
        return next((name for name in names if name in self.description.outputs), None)

    def threshold(self, output: str) -> float:
        return self.description.thresholds.get(output, 0.5)

    def logits(self, transcript: Transcript, sentences: list[Array] | None = None) -> Array:
        shape = self.description
        inputs = self.encoder.encode(transcript, sentences if shape.given_sentences else None)
        logits = np.empty((len(transcript), sum(map(len, shape.outputs.values()))), dtype=np.float32)
        # A batch never mixes sequences: 8-bit arithmetic scales by batch, and no stream may sway another.
        for sequence in inputs.sequences:
            cut = windows(sequence, shape.width, shape.margin)
            while batch := list(islice(cut, _BATCH_WINDOWS)):
                grid = np.array([rows for rows, _ in batch])
                results = self.forward(inputs.pieces[grid], inputs.features[grid])
                for (rows, answered), result in zip(batch, results, strict=True):
                    logits[rows[answered]] = result[answered]
        return logits

    def posteriors(self, logits: Array, audio_features: Table | None = None) -> dict[str, Array]:
        """Calibrated class probabilities for each output."""
        shape, found = self.description, {}
        for output, columns in output_slices(shape.outputs).items():
            scores = logits[:, columns].copy()
            if output in shape.calibration:
                scale, shift = shape.calibration[output]
                scores *= scale
                scores[:, 1] += shift
            if audio_features is not None and head_of(output) == "sentence":
                scores[:, 1] += AudioHead(shape.audio).shift(audio_features)
            scores = np.exp(scores - scores.max(axis=1, keepdims=True))
            found[output] = scores / scores.sum(axis=1, keepdims=True)
        return found


def pooled_posteriors(by_word: Array, sentences: Sequence[Array]) -> Array:
    """The geometric mean of the words' posteriors in each sentence."""
    lengths = np.array([len(rows) for rows in sentences])
    totals = np.add.reduceat(np.log(by_word[np.concatenate(sentences)] + 1e-12), np.cumsum(lengths) - lengths)
    pooled = np.exp(totals / lengths[:, None])
    return pooled / pooled.sum(axis=1, keepdims=True)
