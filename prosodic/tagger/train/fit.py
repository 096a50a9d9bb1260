"""From labelled transcripts to a calibrated tagger, or a fine-tuned encoder, in a folder."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch

from prosodic.core.errors import InputError
from prosodic.core.files import write_text
from prosodic.core.labels import UNLABELLED
from prosodic.core.transcript import Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.tagger.description import Description
from prosodic.tagger.heads import HEADS, Outputs, learnable_outputs
from prosodic.tagger.inputs import CAUSAL, GIVEN_SENTENCES, STANDARD, chosen_inputs, copy_names
from prosodic.tagger.pieces import Frame, Speller
from prosodic.tagger.runtime import DURATIONS, NETWORK, Tagger
from prosodic.tagger.settings import EncoderSettings, TaggerSettings
from prosodic.tagger.train.batches import encoded, tagger_batches, taught
from prosodic.tagger.train.calibrate import calibrate
from prosodic.tagger.train.encoder_batches import encoder_batches
from prosodic.tagger.train.encoder_network import EncoderNetwork
from prosodic.tagger.train.export import export, export_encoder, quantise
from prosodic.tagger.train.network import Network, OverEncoder, OverPieces
from prosodic.tagger.train.rounds import Batch, train_in_rounds
from prosodic.tagger.train.sources import Source
from prosodic.tagger.train.warm_start import warm_start
from prosodic.tagger.words import ENCODER, ENCODER_NETWORK, TOKENIZER, EncoderShape, WordEncoder, WordPieces

Settings = TypeVar("Settings", EncoderSettings, TaggerSettings)
_FEWEST_SPELLINGS, _SPELLING_SHARE = 4, 0.7


def fit_encoder(sources: Sequence[Source], settings: EncoderSettings, out: Path, start: Path | None = None) -> None:
    """`start` holds a finished encoder, whose training goes on."""
    outputs, settings = _outputs(sources, settings.heads), _within_passes(settings, sources)
    pretrained = _pretrained_tokenizer(settings.encoder)
    frame = Frame(pretrained.cls_token_id, pretrained.sep_token_id, pretrained.mask_token_id, pretrained.unk_token_id)
    if None in frame:
        raise InputError(f"{settings.encoder} is no masked language model", "Name one such as RoBERTa or ELECTRA.")
    speller = Speller(pretrained.backend_tokenizer, frame)
    torch.manual_seed(settings.seed)
    if start:
        outputs = WordEncoder.load(start).shape.outputs
    network = EncoderNetwork(settings, sum(map(len, outputs.values())))
    if start:
        warm_start(network, start)

    def batches(number: int) -> list[Batch]:
        return encoder_batches(number, speller, sources, outputs, settings)

    train_in_rounds(network, batches, outputs, settings, out)
    export_encoder(network, speller, batches(0)[0][:-1], settings.width, out / ENCODER_NETWORK)
    write_text(out / TOKENIZER, speller.tokenizer.to_str())
    EncoderShape(outputs, frame, settings.vector, settings.width, settings.margin).save(out)


def fit_tagger(
    sources: Sequence[Source],
    dev_sets: Sequence[Source],
    settings: TaggerSettings,
    out: Path,
    encoder: Path | None = None,
    teacher: Path | None = None,
) -> None:
    """With an `encoder`, only the layers above it are trained."""
    words = WordEncoder.load(encoder) if encoder else _word_pieces(settings.encoder)
    outputs = words.shape.outputs if isinstance(words, WordEncoder) else _outputs(sources, settings.heads)
    inputs = chosen_inputs(CAUSAL if settings.causal else STANDARD, settings.include, settings.exclude)
    inputs += copy_names(settings.copy_window)
    inputs += GIVEN_SENTENCES if settings.given_sentences else ()
    description = Description(inputs, outputs, settings.width, settings.margin, settings.given_sentences)
    description.spellings = _usual_spellings(sources) if "case" in outputs else {}
    timed = [part.transcript for part in sources if part.transcript.timed.any()]
    statistics = DurationStatistics.estimate(Transcript.concatenate(timed))
    tagger = Tagger(description, statistics, words, forward=lambda *_: np.empty(0))  # training needs only its inputs

    torch.manual_seed(settings.seed)
    sizes = len(inputs), sum(map(len, outputs.values()))
    network: Network
    if isinstance(words, WordEncoder):
        network, sources = OverEncoder(settings, words.shape.vector, *sizes), encoded(sources, words, settings)
    else:
        network = OverPieces(settings, *sizes)
    settings = _within_passes(settings, sources)
    lessons = cache(lambda folder: taught(sources, _teacher(folder, outputs, out), settings))

    def batches(number: int) -> list[Batch]:
        is_taught = teacher and number * settings.round_words >= settings.taught_from * settings.words
        return tagger_batches(number, tagger, [*sources, *lessons(teacher)] if is_taught else sources, settings)

    train_in_rounds(network, batches, outputs, settings, out)
    export(network, out / NETWORK)
    statistics.save(out / DURATIONS)
    if isinstance(words, WordPieces):
        words.save(out)
    for name in (ENCODER, ENCODER_NETWORK, TOKENIZER) if encoder else ():
        shutil.copyfile(Path(encoder or "", name), out / name)
    if encoder or not settings.encoder_layers:  # an LSTM reads longer windows as well, which waste less on margins
        description.width *= 2
    description.save(out)
    finished = Tagger.load(out)
    calibrate(finished, dev_sets)
    finished.description.save(out)


def _outputs(sources: Sequence[Source], heads: str) -> Outputs:
    if unknown := set(heads.split(",")) - HEADS.keys():
        raise InputError(f"no head named {min(unknown)!r}", f"Choose from {', '.join(HEADS)}.")
    if outputs := learnable_outputs([(part.transcript, part.style) for part in sources], heads.split(",")):
        return outputs
    raise InputError("the training data has no labels for any head", "Check its labels.* files.")


def _within_passes(settings: Settings, sources: Sequence[Source]) -> Settings:
    words = min(settings.words, settings.max_passes * sum(len(part.transcript) for part in sources))
    return replace(settings, words=words, round_words=min(settings.round_words, words))


def _pretrained_tokenizer(encoder: str) -> Any:
    from transformers import AutoTokenizer

    pretrained = AutoTokenizer.from_pretrained(encoder)
    pretrained.backend_tokenizer.no_padding()
    pretrained.backend_tokenizer.no_truncation()
    return pretrained


def _word_pieces(encoder: str) -> WordPieces:
    tokenizer = _pretrained_tokenizer(encoder).backend_tokenizer
    if tokenizer.token_to_id("[PAD]") != 0 or tokenizer.token_to_id("[UNK]") is None:
        remedy = "Name a BERT-style encoder, or fine-tune this one with steps/train_encoder.sh."
        raise InputError(f"{encoder} has no WordPiece vocabulary", remedy)
    return WordPieces(tokenizer)


def _teacher(folder: Path, outputs: Outputs, out: Path) -> Tagger:
    quantise(folder / NETWORK, faster := out / "checkpoint.teacher.onnx", "MatMul")
    teacher = Tagger.load_alone(folder, faster)
    if teacher.description.outputs != outputs:
        raise InputError("the teacher has other outputs", "Train both on the same sources.", path=folder)
    return teacher


def _usual_spellings(sources: Sequence[Source]) -> dict[str, str]:
    """The words that are mostly written with a capital inside them."""
    spelled: Counter[str] = Counter()
    seen: Counter[str] = Counter()
    for words in (part.transcript for part in sources if "spelling" in part.transcript.labels):
        spelled.update(words.labels["spelling"][words.labels["spelling"] != UNLABELLED])
        seen.update(words.word)
    usual = (
        name for name, count in spelled.items() if count >= max(_FEWEST_SPELLINGS, _SPELLING_SHARE * seen[name.lower()])
    )
    return {name.lower(): name for name in sorted(usual)}
