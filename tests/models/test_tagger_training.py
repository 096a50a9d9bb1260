"""Training on a tiny random encoder. Needs the extra `train`."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import conversation

from prosodic import Segmenter
from prosodic.core.dataset import Table
from prosodic.formats.datadir import read_datadir
from prosodic.recipe.corpora.synthetic.script import BACKCHANNELS, vocabulary
from prosodic.recipe.stages.train_tagger import for_task, train_tagger
from prosodic.tagger.audio_head import AudioHead
from prosodic.tagger.inputs import windows
from prosodic.tagger.runtime import Tagger
from prosodic.tagger.settings import TaggerSettings
from prosodic.tagger.train.degrade import degrade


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


def train(mini, settings, out, teacher=None):
    train_tagger([("acts", 1, mini / "data/train_ref")], [("acts", mini / "data/dev_ref")], settings, teacher, out)
    return out


def error(mini, model):
    words = read_datadir(mini / "data/test_ref").transcript
    return np.mean(Segmenter(model).segment(words).sentence_end != (words.labels["sentence"] == "1"))


def test_large_model_learns_and_teaches_a_small_one(mini, settings, tmp_path):
    large = train(mini, settings, tmp_path / "large")
    small = train(mini, replace(settings, encoder_layers=0), tmp_path / "small", teacher=large)
    assert max(error(mini, large), error(mini, small)) < 0.1  # chance is about 0.2


def test_a_resumed_training_gives_the_same_model(mini, settings, tmp_path, monkeypatch):
    from prosodic.tagger import fit

    settings = for_task(replace(settings, encoder_layers=0, words=6000, round_words=2000, dropout=0.1), "dialog-act")
    whole = train(mini, settings, tmp_path / "whole")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(fit, "_first_output_error", lambda *_: 1 / 0)
        train(mini, settings, tmp_path / "resumed")
    resumed = train(mini, settings, tmp_path / "resumed")
    assert (resumed / "network.onnx").read_bytes() == (whole / "network.onnx").read_bytes()
    assert Tagger.load(resumed).description.given_sentences


@pytest.mark.parametrize("length", [1, 15, 16, 17, 96, 97, 500])
def test_windows_answer_for_each_word_once(length):
    assert np.concatenate([rows[part] for rows, part in windows(np.arange(length), 128, 16)]).tolist() == [
        *range(length)
    ]


def test_degraded_words_keep_their_labels():
    words, rng = conversation(0), np.random.default_rng(0)
    for _ in range(100):
        spoiled, rows = degrade(words, rng, 2.0)
        assert (spoiled.labels["sentence"] == words.labels["sentence"][rows]).all()
        assert not (spoiled.end < spoiled.start).any()


def test_audio_head_weighs_only_what_helps():
    def examples(seed):
        rng = np.random.default_rng(seed)
        truth = rng.integers(2, size=2000)
        return Table(("cue", "noise"), rng.normal(size=(2000, 2)) + np.c_[truth, 0 * truth]), np.zeros(2000), truth

    head = AudioHead.fit(examples(0), examples(1))
    assert head.columns["cue"][2] > 0.8 > 0.15 > abs(head.columns["noise"][2])
    assert head.shift(Table(("cue",), np.array([[np.nan]]))) == 0
