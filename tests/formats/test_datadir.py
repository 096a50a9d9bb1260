import shutil
import subprocess

import kaldiio
import numpy as np
import pytest
import soundfile
from helpers import ROOT, conversation, prosodic, spoken, write_files

from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.formats.ark import Archive, write_word_table
from prosodic.formats.datadir import read_datadir, write_datadir
from prosodic.formats.nbest import read_nbest
from prosodic.recipe.stages.datadirs import fix_data, split_data, subset_data, validate_data

SEGMENTED = {
    "utt2spk": "al-1 al\nal-2 al\n",
    "spk2utt": "al al-1 al-2\n",
    "segments": "al-1 rec 10 11\nal-2 rec 20 21\n",
    "text": "al-1 good day\nal-2 bye\n",
}
RELATIVE = "al-1 1 0.1 0.3 good\nal-1 1 0.4 0.1 <eps>\nal-1 1 0.5 0.4 day\nal-2 1 0.0 0.5 bye\n"
ABSOLUTE = "rec A 20.0 0.5 BYE\nrec A 10.1 0.3 GOOD\nrec A 10.5 0.4 DAY\n"


def rows(words):
    return sorted(zip(words.recording, words.speaker, words.start, words.word, words.label("sentence"), strict=True))


@pytest.fixture
def meetings(tmp_path):
    words = Transcript.concatenate(conversation(seed, recording=f"m{seed}") for seed in range(5))
    write_datadir(tmp_path / "data", Dataset(words))
    return words, tmp_path / "data"


def test_round_trip_with_one_utterance_a_stream(meetings):
    words, data = meetings
    assert rows(validate_data(data).transcript) == rows(words)
    assert len((data / "text").read_text().splitlines()) == 15


def test_untimed_turns_keep_their_order(tmp_path):
    write_datadir(tmp_path, Dataset(Transcript.of(list("wxyz"), speaker=list("baab"), recording="m")))
    assert "".join(read_datadir(tmp_path).transcript.word) == "wxyz"


def test_words_keep_their_order_when_times_step_back(tmp_path):
    write_datadir(tmp_path, Dataset(Transcript.of(list("xyz"), [0, 2, 1.9], [1, 3, 4], "a", "m")))
    assert "".join(read_datadir(tmp_path).transcript.word) == "xyz"


@pytest.mark.parametrize("ctm", [RELATIVE, ABSOLUTE, "\ufeff" + RELATIVE.replace(" ", " \t").replace("\n", "\r\n\r\n")])
def test_segments_merge_into_one_stream(tmp_path, ctm):
    words = read_datadir(write_files(tmp_path, SEGMENTED | {"words.ctm": ctm})).transcript
    assert (list(words.streams), words.start.tolist()) == ([("rec", "al")], [10.1, 10.5, 20.0])


def test_kaldi_phones_lose_their_decoration(tmp_path):
    phones = "al-1 1 0 0.1 SIL\nal-1 1 0.1 0.1 G_B\nal-1 1 0.2 0.2 UH1_E\nal-2 1 0 0.5 SPN_S\n"
    found = read_datadir(write_files(tmp_path, SEGMENTED | {"phones.ctm": phones})).phones
    assert (found.word.tolist(), found.start.tolist()) == (["G", "UH"], [10.1, 10.2])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"words.ctm": ABSOLUTE.replace("10.", "0.")}, r"words.ctm:\d: this lies outside its segment.*recording"),
        ({"words.ctm": RELATIVE.replace(" 0.0 ", " 20.0 ")}, r"words.ctm:4: this lies outside its segment.*utterance"),
        ({"words.ctm": "al-1 1 100 300 good\nal-1 1 500 400 day\nal-2 1 0 500 bye"}, r"words.ctm:\d.*milliseconds"),
        ({"words.ctm": RELATIVE.replace("0.5 0.4", "nan 0.4")}, "words.ctm:3: 'nan' is not a valid time"),
        ({"words.ctm": RELATIVE.replace("0.5 0.4", "0.5 -0.4")}, "words.ctm:3: '-0.4' is not a valid time"),
        ({"words.ctm": RELATIVE.replace("al-2", "bo-2")}, "words.ctm:4: 'bo-2' is no utterance"),
        ({"words.ctm": RELATIVE + "al-2 1 0.0 0.5 bye\n"}, "words.ctm:5: al-2 has 2 words here but 1"),
        ({"words.ctm": RELATIVE.replace("day", "way")}, "words.ctm:3: word 2 of al-1 is 'way'"),
        ({"text": "al-1 good day\nal-1 bye\n"}, "text:2: 'al-1' is already on line 1"),
        ({"text": "al-1 good day\n"}, "text: no line for 'al-2'"),
        ({"utt2spk": "al-1 al x\nal-2 al\n"}, "utt2spk:1: 2 fields are needed"),
        ({"labels.sentence": "al-1 1\nal-2 1\n"}, "labels.sentence:1: 1 labels for the 2 words"),
        ({"text": "al-2 bye\nal-1 good day\n"}, "text:2: 'al-1' is out of order"),
    ],
)
def test_validation_names_the_file_and_line(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        validate_data(write_files(tmp_path, SEGMENTED | files))


def test_audio_shorter_than_its_words(tmp_path):
    soundfile.write(tmp_path / "rec.wav", np.zeros(8000 * 12), 8000)
    write_files(tmp_path, SEGMENTED | {"words.ctm": RELATIVE, "wav.scp": f"rec {tmp_path}/rec.wav\n"})
    with pytest.raises(InputError, match="wav.scp:1: the audio lasts 12.0 s but its words run to 20.5 s"):
        validate_data(tmp_path)


def test_fix_sorts_drops_and_keeps_a_backup(tmp_path):
    broken = {"text": "al-2 bye\nal-9 stray\nal-1 good day\nal-2 bye\n", "spk2utt": ""}
    assert fix_data(write_files(tmp_path, SEGMENTED | broken)) == ["al-9"]
    assert len(validate_data(tmp_path).transcript) == 3
    assert "stray" in (tmp_path / ".backup/1/text").read_text()


@pytest.mark.parametrize("jobs", [1, 2, 7])
def test_split_keeps_meetings_whole(meetings, tmp_path, jobs):
    words, data = meetings
    assert split_data(data, tmp_path / "split", jobs) == min(jobs, 5)
    parts = [read_datadir(folder).transcript for folder in (tmp_path / "split").iterdir()]
    assert sum(len(part.recordings) for part in parts) == 5
    assert rows(Transcript.concatenate(parts)) == rows(words)


def test_subset_and_the_shell_tools(meetings, tmp_path):
    subset_data(meetings[1], tmp_path / "some", ["m[12]"])
    for tool in (["fix_data_dir.sh"], ["split_data.sh", "2"], ["validate_data_dir.sh"]):
        subprocess.run([ROOT / "utils" / tool[0], tmp_path / "some", *tool[1:]], check=True)
    assert "1 meetings, 120 words" in prosodic("validate-data", tmp_path / "some/split2/2").stdout


def test_archives_agree_with_kaldiio_and_survive_a_move(tmp_path):
    words = spoken()
    table = Table(("a.b.c", "d.e.f"), np.column_stack([words.start, np.full(len(words), np.nan)]).astype(np.float32))
    write_word_table(tmp_path / "one/feats.scp", [(words, table)])
    np.testing.assert_array_equal(kaldiio.load_scp(str(tmp_path / "one/feats.scp"))["A-call"], table.values)
    (tmp_path / "one").rename(tmp_path / "two")
    archive = Archive(tmp_path / "two/feats.scp")
    np.testing.assert_array_equal(archive.word_table(words).values, table.values)
    with pytest.raises(InputError, match="needs features that this data lacks: pitch.x.y"):
        archive.word_table(words, ["pitch.x.y"])


def test_an_scp_runs_nothing_and_unpickles_nothing(tmp_path):
    kaldiio.save_ark(str(tmp_path / "p.ark"), {"b": [1]}, scp=str(tmp_path / "x.scp"), write_function="pickle")
    with open(tmp_path / "x.scp", "a") as scp:
        scp.write(f"a touch {tmp_path}/ran |\n")
    for key in "ab":
        with pytest.raises(InputError):
            Archive(tmp_path / "x.scp").matrix(key)
    assert not (tmp_path / "ran").exists()


def test_kaldi_nbest_files(tmp_path):
    files = {"text": "u-1 a b\nu-10 c\nu-2\n", "ac_cost": "u-1 5\nu-10 7\nu-2 6\n", "lm_cost": "u-1 1\nu-10 3\nu-2 2\n"}
    entries = read_nbest(write_files(tmp_path, files))
    assert [(e.rank, e.acoustic_cost, len(e.words)) for e in entries] == [(1, 5, 2), (2, 6, 0), (10, 7, 1)]


@pytest.mark.skipif(not shutil.which("compute-kaldi-pitch-feats"), reason="Kaldi is not on PATH")
def test_kaldi_reads_our_files_and_we_read_its_pitch(mini, tmp_path):
    data, features = mini / "data/test_ref", mini / "exp/features/test_ref/feats.scp"
    subprocess.run(["copy-feats", f"scp:{features}", f"ark:{tmp_path}/copy.ark"], check=True)
    for key, matrix in kaldiio.load_ark(f"{tmp_path}/copy.ark"):
        np.testing.assert_array_equal(matrix, Archive(features).matrix(key))
    output = f"ark,scp:{tmp_path}/pitch.ark,{tmp_path}/pitch.scp"
    subprocess.run(["compute-kaldi-pitch-feats", "--sample-frequency=8000", f"scp:{data}/wav.scp", output], check=True)
    prosodic("make-frames", "--kaldi-pitch", tmp_path / "pitch.scp", data, tmp_path / "frames.scp")
    theirs, ours = (Archive(p / "frames.scp").matrix(key)[:3000, 1] for p in (tmp_path, mini / "exp/frames/test_ref"))
    assert np.nanmedian(np.abs(theirs / ours - 1)) < 0.02
