"""What release 0.1.0 stored still opens, and gives what it gave. That release wrote `format1/`, from synthetic data."""

import json
import shutil
from pathlib import Path

import golden
import numpy as np
import pytest

from prosodic import InputError, Segmenter
from prosodic.formats.ark import Archive
from prosodic.formats.datadir import read_datadir
from prosodic.models.cohesion import CohesionModel

STORED = Path(__file__).with_name("format1")
PINNED = json.loads((STORED / "probabilities.json").read_text())
PINNED |= json.loads(STORED.with_name("shipped_probabilities.json").read_text())


@pytest.mark.parametrize("case", PINNED)
def test_probabilities_are_as_pinned(case, tmp_path):
    model, evidence = case.split()
    result = Segmenter(STORED / model if (STORED / model).exists() else model).segment(
        *golden.inputs(tmp_path)[evidence]
    )
    # 8-bit arithmetic differs a little between processors, and more so through an encoder's many layers.
    tolerance = {"hmm": 2e-4, "boost": 2e-4, "default": 0.08}.get(model, 0.02)
    assert [word.probability for word in result.words] == pytest.approx(PINNED[case], abs=tolerance)


def test_a_data_directory_and_its_features_open_whole():
    data = read_datadir(STORED / "data")
    words = data.transcript
    assert (len(words), len(words.streams), words.word[:3].tolist()) == (440, 6, ["okay", "uh", "so"])
    assert (words.end.sum(), data.word_prosody.values.sum()) == pytest.approx((13158.122, 889.71))
    assert len(words.labels) == 6 and (words.labels["sentence"] == "1").sum() == 93
    table = Archive(STORED / "features/feats.scp").word_table(words)
    assert table.values.shape == (440, 76) and np.nansum(table["pause.after.seconds"]) == pytest.approx(234.246)


def test_a_topic_model_opens():
    model, rule = CohesionModel.load(STORED)
    assert model.columns["lm.cohesion60.z"][2] < 0 and rule["spacing"] == 100


@pytest.mark.parametrize("model", ["hmm", "boost"])
def test_a_data_directorys_own_pitch_and_energy_are_used(model):
    result, truth = Segmenter(STORED / model).segment(STORED / "data"), read_datadir(STORED / "data", True).transcript
    assert result.evidence == ["words", "times", "word-level F0 and energy"]
    assert np.mean([word.sentence_end for word in result.words] != (truth.labels["sentence"] == "1")) < 0.02


@pytest.mark.parametrize("name", ["hmm/hmm.json", "hmm/durations.json", "tagger/tagger.json", "topics.json"])
def test_a_newer_format_is_refused(name, tmp_path):
    path = shutil.copytree(STORED, tmp_path / "copy") / name
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(InputError, match="format 99 is newer"):
        CohesionModel.load(path.parent) if name == "topics.json" else Segmenter(path.parent).segment([])
