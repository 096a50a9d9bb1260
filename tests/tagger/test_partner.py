"""A tagger that mixes in another's logits."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from helpers import prosodic

from prosodic import InputError, Transcript
from prosodic.formats.datadir import read_datadir
from prosodic.tagger.description import Description
from prosodic.tagger.heads import output_slices
from prosodic.tagger.runtime import FAST, LIVE, Tagger


@pytest.fixture
def blind(tmp_path):
    """The fast model, beside a copy of it that reads its features in the wrong order."""
    shutil.copytree(FAST, tmp_path / "good")
    shutil.copytree(FAST, tmp_path / "blind")
    description = Description.load(FAST)
    replace(description, inputs=description.inputs[::-1]).save(tmp_path / "blind")
    return tmp_path / "blind"


def test_timed_and_untimed_recordings_each_have_their_weights(blind):
    weights = {"partner_weights": {"comma": [0.25, 0.5]}, "untimed_partner_weights": {"comma": [0.75, 0.125]}}
    replace(Description.load(blind), partner="good", **weights).save(blind)
    said, start = ["well", "we", "did", "it"] * 2, np.array([np.nan] * 4 + [0, 1, 1.4, 1.8])
    words = Transcript.of(said, start, start + 0.3, recording=["bare"] * 4 + ["timed"] * 4)
    expected, other = Tagger.load_alone(blind).logits(words), Tagger.load(FAST).logits(words)
    comma = output_slices(Description.load(blind).outputs)["comma"]
    assert not np.allclose(expected[:, comma], other[:, comma])
    expected[:4, comma] = 0.75 * expected[:4, comma] + 0.125 * other[:4, comma]
    expected[4:, comma] = 0.25 * expected[4:, comma] + 0.5 * other[4:, comma]
    assert Tagger.load(blind).logits(words) == pytest.approx(expected, abs=1e-5)


def test_fitting_leans_on_the_better_tagger(blind, mini):
    dev = mini / "data/train_ref"
    prosodic("fit-partner", blind, blind.with_name("good"), "--dev", "acts", dev)
    words, tagger = read_datadir(dev).transcript, Tagger.load(blind)
    own, other = tagger.description.partner_weights["sentence.acts"]
    assert own < other and "story" not in tagger.description.partner_weights  # there are no labels for it
    assert tagger.description.untimed_partner_weights["sentence.acts"] != [own, other]

    def errors(model):
        ends = model.posteriors(model.logits(words))["sentence.acts"][:, 1] > 0.5
        return np.count_nonzero(ends != (words.labels["sentence"] == "1"))

    assert errors(tagger) < errors(Tagger.load_alone(blind))


def test_a_missing_or_unlike_partner_is_refused(blind):
    replace(Description.load(blind), partner="other").save(blind)
    with pytest.raises(InputError, match="other: the tagger's partner is missing"):
        Tagger.load(blind)
    shutil.copytree(LIVE, blind.with_name("other"))
    with pytest.raises(InputError, match="other outputs"):
        Tagger.load(blind)
