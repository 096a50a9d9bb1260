"""From labelled transcripts to a calibrated tagger in a folder."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from prosodic.core.errors import InputError
from prosodic.core.transcript import Array, Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.tagger.heads import HEADS, Outputs, head_of, learnable_outputs, output_slices, targets
from prosodic.tagger.inputs import Encoder
from prosodic.tagger.runtime import NETWORK, Description, Forward, Tagger
from prosodic.tagger.settings import TaggerSettings
from prosodic.tagger.train.export import export
from prosodic.tagger.train.network import Network
from prosodic.tagger.train.training import Source, precision, train

CHECKPOINT = "checkpoint.safetensors"
_REPORTS = 4


@dataclass(frozen=True)
class Labelled:
    transcript: Transcript
    style: str
    share: float = 1.0
    teacher: Array | None = None  # another tagger's probabilities, laid out like the logits


def fit_tagger(
    train_sets: Sequence[Labelled], dev_sets: Sequence[Labelled], settings: TaggerSettings, out: Path
) -> None:
    if unknown := set(settings.heads.split(",")) - HEADS.keys():
        raise InputError(f"no head named {min(unknown)!r}", f"Choose from {', '.join(HEADS)}.")
    outputs = learnable_outputs([(part.transcript, part.style) for part in train_sets], settings.heads.split(","))
    if not outputs:
        raise InputError("the training data has no labels for any head", "Check its labels.* files.")
    words = min(settings.words, settings.max_passes * sum(len(part.transcript) for part in train_sets))
    settings = replace(settings, words=words, round_words=min(settings.round_words, words))
    statistics = DurationStatistics.estimate(Transcript.concatenate(part.transcript for part in train_sets))
    encoder = Encoder(_tokenizer(settings.encoder), statistics, settings.copy_window)
    torch.manual_seed(settings.seed)
    network = Network(settings, sum(map(len, outputs.values())))
    description = Description(outputs, settings.width, settings.margin, settings.given_sentences, settings.copy_window)
    tagger = Tagger(description, encoder, torch_forward(network))

    def after_round(done: int, rounds: int, loss: float) -> None:
        print(f"round {done} of {rounds}: loss {loss:.4f}", flush=True)
        if done < rounds and done % -(-rounds // _REPORTS) == 0:
            print(f"dev error {_first_output_error(tagger, dev_sets[0]):.2f}%", flush=True)

    sources = [Source(part.transcript, _targets(part, outputs, settings), part.share) for part in train_sets]
    train(network, encoder, outputs, sources, settings, out / CHECKPOINT, after_round)
    calibrate(tagger, dev_sets)
    export(network, out / NETWORK)
    if not settings.encoder_layers:  # a BiLSTM alone reads longer windows as well, and they waste less on margins
        description.width *= 2
    tagger.save(out)


def torch_forward(network: Network) -> Forward:
    def forward(pieces: Array, features: Array) -> Array:
        device = network.embedding.weight.device
        with torch.inference_mode(), precision(device):
            logits = network(torch.from_numpy(pieces).to(device), torch.from_numpy(features).to(device))
        scores: Array = logits.float().cpu().numpy()
        return scores

    return forward


def _tokenizer(encoder: str) -> Tokenizer:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(encoder).backend_tokenizer
    if tokenizer.token_to_id("[PAD]") != 0 or tokenizer.token_to_id("[UNK]") is None:
        raise InputError(f"{encoder} has no WordPiece vocabulary", "Name a BERT-style encoder.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _targets(part: Labelled, outputs: Outputs, settings: TaggerSettings) -> Array:
    wanted = targets(part.transcript, part.style, outputs)
    for output, columns in output_slices(outputs).items() if part.teacher is not None else ():
        assert part.teacher is not None
        share = np.where(wanted[:, columns].any(axis=1, keepdims=True), settings.teacher_share, 1.0)
        if head_of(output) == "ending":  # it means nothing inside a sentence
            ends = [part.teacher[:, s.stop - 1] for o, s in output_slices(outputs).items() if head_of(o) == "sentence"]
            share = np.minimum(share, np.max(ends, axis=0)[:, None])
        wanted[:, columns] = (1 - settings.teacher_share) * wanted[:, columns] + share * part.teacher[:, columns]
    if settings.given_sentences:  # each sentence counts about the same, however long
        for rows in part.transcript.labelled_sentences():
            wanted[rows] *= 4 / len(rows)
    return wanted


def _logits(tagger: Tagger, transcript: Transcript) -> Array:
    return tagger.logits(transcript, transcript.labelled_sentences() if tagger.description.given_sentences else None)


def _first_output_error(tagger: Tagger, dev: Labelled) -> float:
    outputs = tagger.description.outputs
    wanted, logits = targets(dev.transcript, dev.style, outputs), _logits(tagger, dev.transcript)
    for columns in output_slices(outputs).values():
        if (known := wanted[:, columns].any(axis=1)).any():
            return float(100 * np.mean(logits[known, columns].argmax(axis=1) != wanted[known, columns].argmax(axis=1)))
    return np.nan


def calibrate(tagger: Tagger, dev_sets: Sequence[Labelled]) -> None:
    """Platt scaling of each two-class output on dev, and its threshold: least error for acts, else best F1."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import precision_recall_curve

    description = tagger.description
    logits = np.concatenate([_logits(tagger, part.transcript) for part in dev_sets])
    wanted = np.concatenate([targets(part.transcript, part.style, description.outputs) for part in dev_sets])
    for output, columns in output_slices(description.outputs).items():
        known = wanted[:, columns].any(axis=1)
        scores, truth = logits[known, columns], wanted[known, columns].argmax(axis=1)
        if scores.shape[1] != 2 or len(np.unique(truth)) < 2:
            continue
        margin = scores[:, 1:] - scores[:, :1]
        platt = LogisticRegression().fit(margin, truth)
        description.calibration[output] = [round(float(platt.coef_[0, 0]), 4), round(float(platt.intercept_[0]), 4)]
        right, found, thresholds = precision_recall_curve(truth, platt.predict_proba(margin)[:, 1])
        best_f1 = float(np.max(2 * right * found / np.maximum(right + found, 1e-9)))
        # For calibrated probabilities, half the best F1 is the threshold that attains it, and it is steadier.
        description.thresholds[output] = 0.5 if output.endswith(".acts") else round(best_f1 / 2, 2)
        print(f"{output}: dev F1 {100 * best_f1:.1f}, error {100 - 100 * platt.score(margin, truth):.2f}%", flush=True)
