"""Training on a tiny random encoder. Needs the extra `train`."""

import json
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import prosodic, write_files

from prosodic import Segmenter
from prosodic.core.errors import InputError
from prosodic.formats.datadir import read_datadir
from prosodic.recipe.corpora.synthetic.script import BACKCHANNELS, vocabulary
from prosodic.recipe.stages.training_data import for_task, read_source
from prosodic.tagger.inputs import STANDARD
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.settings import EncoderSettings, TaggerSettings
from prosodic.tagger.words import WordEncoder

torch = pytest.importorskip("torch")
pytestmark = [pytest.mark.xdist_group("training"), pytest.mark.needs_more]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    transformers, folder = pytest.importorskip("transformers"), tmp_path_factory.mktemp("encoder")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted({*vocabulary(), *BACKCHANNELS, "uh"})]
    transformers.BertTokenizer(vocab={piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **shape)).save_pretrained(folder)
    schedule = {
        "words": 60_000,
        "max_passes": 99,
        "round_words": 20_000,
        "width": 32,
        "margin": 8,
        "learning_rate": 0.01,
    }
    return TaggerSettings(str(folder), encoder_layers=1, embedding=16, hidden=16, **schedule)


def train(mini, settings, out, **others):
    from prosodic.tagger.train.fit import fit_tagger

    sources, dev = ([read_source(mini / "data" / name, "acts")] for name in ("train_ref", "dev_ref"))
    fit_tagger(sources, dev, settings, out, **others)
    return out


def error(mini, model):
    words = read_datadir(mini / "data/test_ref").transcript
    ends = [word.sentence_end for word in Segmenter(model).segment(words).words]
    return np.mean(ends != (words.labels["sentence"] == "1"))


def test_large_model_learns_and_teaches_a_small_one(mini, settings, tmp_path):
    large = train(mini, settings, tmp_path / "large")
    small = train(mini, replace(settings, encoder_layers=0, taught_from=0.3), tmp_path / "small", teacher=large)
    assert max(error(mini, large), error(mini, small)) < 0.1  # chance is about 0.2
    assert json.loads((small / "tagger.json").read_text())["inputs"] == list(STANDARD)


@pytest.fixture(scope="module")
def encoder_settings(settings):
    schedule = {"words": 40_000, "max_passes": 99, "round_words": 20_000, "learning_rate": 0.005, "encoder_rate": 0.005}
    return EncoderSettings(settings.encoder, 0, 16, "sentence", width=48, margin=8, batch=6, **schedule)


def train_encoder(mini, settings, out, start=None):
    from prosodic.tagger.train.fit import fit_encoder

    fit_encoder([read_source(mini / "data/train_ref", "acts")], settings, out, start)
    return out


@pytest.fixture(scope="module")
def encoder(mini, encoder_settings, tmp_path_factory):
    return train_encoder(mini, encoder_settings, tmp_path_factory.mktemp("trained"))


def encoder_logits(mini, folder, network=None):
    """From the exported encoder, or from a torch network in its place."""
    encoder, words = WordEncoder.load(folder), read_datadir(mini / "data/test_ref").transcript
    if network:
        encoder = replace(
            encoder, run=lambda _, given: network(*map(torch.from_numpy, given.values())).detach().numpy()
        )
    return encoder.encode(encoder.speller.spell(words.tokens[:300].tolist()), True, True)[:, -2:]


def test_an_encoder_is_exported_faithfully(mini, encoder_settings, encoder):
    from safetensors.torch import load_file

    from prosodic.tagger.train.encoder_network import EncoderNetwork

    network, stored = EncoderNetwork(encoder_settings, 2), load_file(encoder / "checkpoint.safetensors")
    network.load_state_dict({name[8:]: value for name, value in stored.items() if name.startswith("network/")})
    exported, exact = encoder_logits(mini, encoder), encoder_logits(mini, encoder, network)
    assert np.abs(exported - exact).mean() < 0.05 * exact.std()


def test_an_encoder_carries_a_tagger(mini, settings, encoder, tmp_path):
    assert error(mini, train(mini, settings, tmp_path / "top", encoder=encoder)) < 0.1


def test_training_goes_on_from_an_exported_encoder(mini, encoder_settings, encoder, tmp_path):
    standstill = replace(encoder_settings, words=500, learning_rate=0, encoder_rate=0, frozen_layers=1, seed=1)
    before = encoder_logits(mini, encoder)
    after = encoder_logits(mini, train_encoder(mini, standstill, tmp_path / "second", encoder))
    assert np.abs(after - before).mean() < 0.05 * before.std()
    with pytest.raises(InputError, match="another shape"):
        train_encoder(mini, replace(standstill, vector=8), tmp_path / "narrow", encoder)


@pytest.mark.parametrize("kind", ["distilbert", "electra", "roberta", "xlm-roberta"])
def test_the_usual_encoders_train_and_export(mini, settings, tmp_path, kind):
    """Tiny ones with random weights, which show that each architecture fits, and nothing about accuracy."""
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained(settings.encoder)
    sizes = {"vocab_size": len(tokenizer), "hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, intermediate_size=16, hidden_dim=16, pad_token_id=0, **sizes)
    for part in (tokenizer, transformers.AutoModel.from_config(config)):
        part.save_pretrained(tmp_path / kind)
    shape = EncoderSettings(str(tmp_path / kind), 1, 8, "sentence", words=1000, width=48, margin=8)
    encoder = WordEncoder.load(train_encoder(mini, shape, tmp_path / "encoder"))
    found = encoder.encode(encoder.speller.spell(["so", "the", "budget"] * 30), True, True)
    assert found.shape == (90, encoder.columns) and np.isfinite(found).all()


def test_the_exported_lstm_is_the_trained_one(settings):
    from prosodic.tagger.train.export import _SteadyLstm

    lstm, inputs = torch.nn.LSTM(5, 4, 2, batch_first=True, bidirectional=True), torch.randn(3, 7, 5)
    assert torch.allclose(_SteadyLstm(lstm)(inputs)[0], lstm(inputs)[0], atol=1e-6)


def test_a_resumed_training_gives_the_same_model(mini, settings, tmp_path, monkeypatch):
    from prosodic.tagger.train import fit

    settings = for_task(replace(settings, encoder_layers=0, words=6000, round_words=2000, dropout=0.1), "dialog-act")
    whole, batches = train(mini, settings, tmp_path / "whole"), fit.tagger_batches
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(fit, "tagger_batches", lambda number, *rest: 1 / (1 - number) and batches(number, *rest))
        train(mini, settings, tmp_path / "resumed")
    resumed = train(mini, settings, tmp_path / "resumed")
    assert (resumed / "network.onnx").read_bytes() == (whole / "network.onnx").read_bytes()
    assert Tagger.load(resumed).description.given_sentences


def test_a_weighing_is_fitted_that_mends_a_bare_stretch(tmp_path):
    import shutil

    from prosodic.tagger.runtime import FAST

    good = (
        "Thanks for coming in. We shipped the new parser on Monday. Did you get a chance to try it? Yes, I did. " * 12
    )
    bare = good[: len(good) // 2] + good[len(good) // 2 :].lower().translate(dict.fromkeys(map(ord, ".?,")))
    write_files(
        tmp_path,
        {"good.txt": good, "bare.txt": bare, "pairs": f"{tmp_path}/good.txt\n{tmp_path}/good.txt\t{tmp_path}/bare.txt"},
    )
    model = shutil.copytree(FAST, tmp_path / "model", ignore=shutil.ignore_patterns("marks.json"))
    prosodic("fit-marks", model, tmp_path / "pairs")
    assert (model / "marks.json").exists() and len(Segmenter(model).segment(tmp_path / "bare.txt").sentences) == 48


def test_a_card_that_only_emulates_bfloat16_trains_in_float32(monkeypatch):
    from prosodic.tagger.train.rounds import has_bfloat16

    monkeypatch.setattr(torch.version, "hip", None)
    monkeypatch.setattr(torch.version, "cuda", "12.8")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "_check_bf16_tensor_supported", lambda _: True)
    for generation, expected in ((7, False), (8, True)):
        monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _, n=generation: SimpleNamespace(major=n))
        assert torch.cuda.is_bf16_supported() and has_bfloat16(torch.device("cuda")) == expected
