"""What stage 0 notices about a corpus."""

import numpy as np
import pytest
from helpers import conversation, write_files

from prosodic.core.dataset import Dataset
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import read_datadir, write_datadir
from prosodic.recipe.corpora.leaks import stretched_times
from prosodic.recipe.stages.prepare import Source, Timing, prepare, read_corpus

HONEST = Transcript.concatenate(conversation(seed, words=600, recording=f"m{seed}") for seed in range(4))
FILLED = np.fmax(HONEST.end, HONEST.shifted(HONEST.start, 1))
STRETCHED = HONEST.with_times(HONEST.start, np.where(HONEST.labels["sentence"] == "1", HONEST.end, FILLED))


def prepared(folder, words, timing, has_audio=False):
    audio = dict.fromkeys(words.streams, str(write_files(folder, {"a.wav": ""}) / "a.wav")) if has_audio else {}
    write_datadir(folder / "corpus", Dataset(words, audio))
    prepare(Source("kaldi", folder / "corpus", folder), folder / "data", timing)
    return read_datadir(folder / "data/test").transcript


def test_only_pauses_that_keep_to_sentence_ends_are_a_leak():
    assert "0.0% of other words" in stretched_times(STRETCHED)
    for words in (HONEST, HONEST.without_times(), HONEST.with_times(HONEST.start, FILLED), STRETCHED.take(slice(99))):
        assert not stretched_times(words)


@pytest.mark.parametrize(
    ("timing", "has_audio", "keeps_times"),
    [
        (Timing(aligns=True), False, False),
        (Timing(aligns=False), True, False),
        (Timing(aligns=True), True, True),
        (Timing(imports=True), False, True),
        (Timing(trusted=True), False, True),
    ],
)
def test_leaking_times_are_left_out_unless_they_will_be_replaced(tmp_path, timing, has_audio, keeps_times):
    words = prepared(tmp_path, STRETCHED, timing, has_audio)
    assert np.isfinite(words.start).any() == keeps_times
    spoken = STRETCHED.take(STRETCHED.recordings[words.recording[0]])
    assert words.speaker.tolist() == spoken.speaker[spoken.spoken_order()].tolist()


def test_a_copy_that_differs_from_the_published_one_is_reported(tmp_path, capsys):
    prepared(tmp_path / "first", HONEST, Timing())
    members = (tmp_path / "first/data/local/prepared/members.tsv").read_text()
    prepared(write_files(tmp_path / "same", {"members.tsv": members}), HONEST, Timing())
    assert "differs" not in capsys.readouterr().out
    other = members.replace("m0", "m9").replace("m2\t600", "m2\t601")
    prepared(write_files(tmp_path / "other", {"members.tsv": other}), HONEST, Timing())
    said = capsys.readouterr().out
    for line in ("train: 1 missing, such as m9", "train: 1 extra, such as m0", "test: 1 with another number of words"):
        assert line in said


def test_the_other_corpora_in_revs_repository_are_not_read(tmp_path):
    folders = ["earnings21/transcripts/nlp_references", "rev16/nlp_references", "earnings22/transcripts/nlp_references"]
    files = {
        f"{folder}/{n}.nlp": "token|speaker|ts|endTs|punctuation\nHello|0|||.\n" for n, folder in enumerate(folders)
    }
    assert list(read_corpus("earnings", write_files(tmp_path, files)).reference.transcript.recordings) == ["0"]


def test_real_ami_leaks(corpora):
    assert stretched_times(read_corpus("ami", corpora / "ami").reference.transcript)
