"""Defaults that harm no one: nothing leaks, nothing is lost, and nothing fails in silence."""

import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import golden
import numpy as np
import pytest
import soundfile
from helpers import ROOT, prosodic, segmenter, spoken, write_files

from prosodic import InputError, Transcript
from prosodic.core.dataset import Dataset
from prosodic.formats import spans
from prosodic.formats.datadir import write_datadir
from prosodic.formats.transcripts.ctm import format_ctm
from prosodic.recipe.stages.datadirs import validate_data

WORDS = spoken()
CTM = format_ctm(WORDS)
FORMAT_1 = Path(__file__).parents[1] / "format1"


def segment(*arguments, **others):
    return prosodic("segment", "--model", "fast", *arguments, **others)


def python(code, *arguments, **others):
    return subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, **others)


def tree(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def audio(tmp_path):
    return golden.buzz(tmp_path / "call.wav", WORDS.start, WORDS.end, [(140, 120)] * len(WORDS))


@pytest.mark.needs_more
@pytest.mark.parametrize("interface", ["command", "python"])
def test_a_run_opens_no_connection_and_writes_only_its_output(tmp_path, audio, interface):
    home, ctm = tmp_path / "home", write_files(tmp_path, {"a.ctm": CTM}) / "a.ctm"
    home.mkdir()
    call = "prosodic.Segmenter('fast', topics=True).segment(a, b).save(c)"
    call = (
        call if interface == "python" else "main(['segment', '--model', 'fast', '--topics', a, '--audio', b, '-o', c])"
    )
    code = f"import sys, prosodic; from prosodic.cli._main import main; a, b, c = sys.argv[1:]; {call}"
    environment = {"HOME": str(home), "TMPDIR": str(home), "PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
    tracer = (
        ["strace", "-f", "-qq", "-e", "trace=connect,sendto,socket", "-o", tmp_path / "calls"]
        if shutil.which("strace")
        else []
    )
    subprocess.run(
        [*tracer, sys.executable, "-c", code, ctm, audio, home / "out.txt"], env=environment, cwd=home, check=True
    )
    assert [path.name for path in home.rglob("*")] == ["out.txt"]
    assert not tracer or "AF_INET" not in (tmp_path / "calls").read_text()


def test_nothing_that_was_read_is_overwritten(tmp_path, audio):
    write_datadir(tmp_path / "data", Dataset(WORDS, {("call", "A"): str(audio)}))
    write_files(tmp_path, {"a.ctm": CTM, "in/call.txt": "some words"})
    (tmp_path / "link.txt").symlink_to(tmp_path / "a.ctm")
    before = tree(tmp_path)
    for source, *output in [
        ("data", "data/text"),
        ("data", "call.wav"),
        ("data", "data", "--format", "kaldi"),
        ("a.ctm", "link.txt"),
        ("in/call.txt", "in"),
        ("a.ctm", "data", "--format", "kaldi"),
    ]:
        with pytest.raises(InputError, match="overwrite an input|not one that `segment` wrote"):
            segmenter().segment(tmp_path / source).save(tmp_path / output[0], *output[2:])
    assert "overwrite an input" in segment(tmp_path / "data", "-o", tmp_path / "data/text", check=False).stderr
    assert (
        "overwrite an input"
        in prosodic("features", tmp_path / "data", "-o", tmp_path / "data/text", check=False).stderr
    )
    assert tree(tmp_path) == before


def test_output_may_lie_beside_its_input(tmp_path):
    segment(write_files(tmp_path, {"a.ctm": CTM}) / "a.ctm", "--format", "srt", "-o", tmp_path)
    assert sorted(tree(tmp_path)) == ["a.ctm", "call.srt"]


def test_our_own_data_directory_is_valid_and_replaced_whole(tmp_path, audio, monkeypatch):
    folder = tmp_path / "out"
    segmenter().segment(WORDS, audio).save(folder, "kaldi")
    assert list(validate_data(folder).audio.values()) == [str(audio)]
    before = tree(write_files(folder, {"notes": "mine"}))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Path, "write_bytes", lambda path, content: 1 / (path.name != "text"))
        segmenter().segment(WORDS.take(slice(4))).save(folder, "kaldi")
    assert tree(folder) == before
    segmenter().segment(WORDS.take(slice(4))).save(folder, "kaldi")
    assert (
        len(validate_data(folder).transcript) == 4 and (folder / "notes").exists() and not (folder / "wav.scp").exists()
    )


def test_utterances_sort_as_their_speakers_do(tmp_path):
    segmenter().segment([spoken(recording="call"), spoken(recording="call-0")]).save(tmp_path, "kaldi")
    speakers = [line.split()[1] for line in (tmp_path / "utt2spk").read_text().splitlines()]
    assert speakers == sorted(speakers)


def test_a_batch_finishes_past_a_bad_file_and_keeps_namesakes_apart(tmp_path):
    files = {
        "in/mon/call.txt": "ann: hello\nbob: hi",
        "in/tue/call.txt": "cy: good day\ndi: bye",
        "in/bad.json": "{",
        "in/a.pdf": "",
    }
    write_files(tmp_path, files | {"in/x.ctm": CTM})
    done = segment(tmp_path / "in", "-o", f"{tmp_path}/out/", "--jobs", 2, check=False)
    assert done.returncode == 1 and done.stderr.count("error") == 1 and "bad.json:1" in done.stderr
    assert sorted(tree(tmp_path / "out")) == ["call-3.txt", "call-4.txt", "call.txt"]
    assert (tmp_path / "out/call-4.txt").read_text().startswith("cy: Good day")


def test_the_shell_step_shares_a_batch_out(tmp_path):
    write_files(tmp_path, {f"in/{name}.txt": f"this is {name}" for name in ("a/call", "b/call", "c/talk")})
    subprocess.run(
        ["steps/segment.sh", "--nj", "2", tmp_path / "in", tmp_path / "out", "--model", "fast"], cwd=ROOT, check=True
    )
    assert sorted(path.name for path in (tmp_path / "out").glob("*.txt")) == ["call-2.txt", "call.txt", "talk.txt"]


def test_more_cores_give_the_same_result():
    words = spoken("so we left|.5 and then it rained all day|.1 " * 1300)
    assert np.array_equal(segmenter(jobs=2).segment(words).probability, segmenter().segment(words).probability)


def test_evidence_that_gives_nothing_is_named(tmp_path, audio):
    soundfile.write(tmp_path / "silent.wav", np.zeros(16000 * 15), 16000)
    soundfile.write(tmp_path / "short.wav", np.zeros(1600), 16000)
    for words, sound, model, message in [
        (WORDS.without_times(), tmp_path / "short.wav", "fast", "could not be aligned"),
        (WORDS, tmp_path / "silent.wav", "fast", "no voiced frame"),
        (WORDS, tmp_path / "short.wav", "fast", "so it is not used"),
        (WORDS, audio, FORMAT_1 / "hmm", "takes no pitch or energy"),
    ]:
        with pytest.warns(UserWarning, match=message):
            assert len(segmenter(model=model).segment(words, sound).words) == len(WORDS)


def test_words_past_the_audios_end_are_clipped(audio):
    late = WORDS.with_times(WORDS.start + 2, WORDS.end + 2)
    words = segmenter().segment(late, audio).words
    assert words[-1].start is None and max(word.end or 0 for word in words) <= soundfile.info(audio).duration


def test_numba_needs_no_folder_for_its_cache():
    code = (
        "from numba.core import caching; caching.CacheImpl._locator_classes = []; import numpy as np;"
        "from prosodic.speech.stylise import stylise; print(stylise(np.arange(9.0), 1.0)[1][0])"
    )
    assert float(python(code, check=True).stdout) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_memory_limit_gives_a_result_or_a_message(tmp_path):
    def capped(kilobytes, text):
        command = f"ulimit -v {kilobytes}; exec {sys.executable} -m prosodic segment --model fast"
        return subprocess.run(["bash", "-c", command], input=text, capture_output=True, text=True)

    assert capped(2_000_000, "thanks for coming").stdout == "Thanks for coming.\n"
    assert "limit of 10,000,000 words" in capped(2_000_000, "a " * 10_000_001).stderr
    done = capped(700_000, "so we " * 3_000_000)
    assert done.returncode == 1 and "out of memory" in done.stderr and "Traceback" not in done.stderr


def test_the_limit_in_words_holds_in_python_too(monkeypatch):
    monkeypatch.setattr(spans, "MAX_WORDS", 50)
    with pytest.raises(InputError, match="limit of 50 words"):
        segmenter().segment([WORDS, WORDS])


def test_numbers_as_speakers_and_suffixes_as_formats(tmp_path):
    result = segmenter().segment(Transcript.of(["hello", "hi"], speaker=[0, 1]))
    assert [word.speaker for word in result.words] == ["0", "1"] and result.format("text") == "0: Hello.\n1: Hi.\n"
    path = write_files(tmp_path, {"a.json": "just words"}) / "a.json"
    assert len(segmenter().segment(path, input_format="txt").words) == 2
    with pytest.raises(InputError, match="Choose from"):
        segmenter().segment(path, input_format="docx")


def test_a_used_segmenter_its_result_and_its_errors_go_to_other_processes():
    used = segmenter(max_words=4)
    result = used.segment(WORDS)
    assert (
        pickle.loads(pickle.dumps(used)).segment(WORDS).words
        == pickle.loads(pickle.dumps(result)).words
        == result.words
    )
    assert pickle.loads(pickle.dumps(InputError("bad", "Mend it.", path="a", line=3))).line == 3


def test_without_what_only_unix_has(tmp_path, audio):
    """As on Windows: no fcntl, SIGPIPE or uname, and no syncing of a file that is open only for reading."""
    code = """
import fcntl, numpy, os, signal, soundfile, sys
def fsync(descriptor, flags=fcntl.fcntl):
    assert flags(descriptor, 3) & os.O_ACCMODE != os.O_RDONLY
os.fsync, sys.modules["fcntl"] = fsync, None
del signal.SIGPIPE, os.uname
from prosodic.cli._main import main
assert main(["segment", "--model", "fast", sys.argv[1], "-o", sys.argv[2]]) == 0
main(["--help"])"""
    write_datadir(tmp_path / "data", Dataset(WORDS, {("call", "A"): f"cat {audio} |"}))
    done = python(code, tmp_path / "data", write_files(tmp_path, {"out.txt": "old"}) / "out.txt")
    assert done.returncode == 0, done.stderr
    assert (
        done.stdout.partition("commands:\n")[2].split()[0] == "segment"
        and "Thanks" in (tmp_path / "out.txt").read_text()
    )


def test_audio_without_the_extra_says_what_to_install(audio, monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(InputError, match="pip install faster-whisper"):
        segmenter().segment(audio)


def test_a_video_becomes_subtitles(corpora, tmp_path):
    pytest.importorskip("faster_whisper")
    pytest.importorskip("transformers")
    import json

    from ctranslate2.converters import TransformersConverter

    model = TransformersConverter("openai/whisper-tiny", copy_files=["tokenizer.json"]).convert(
        tmp_path / "tiny", quantization="int8"
    )
    entry = json.loads((corpora / "librispeech/manifest.jsonl").read_text().splitlines()[0])
    picture = ["-f", "lavfi", "-i", "color=size=32x32:rate=1", "-shortest"]
    sound = corpora / "librispeech" / entry["audio_filepath"]
    subprocess.run(["ffmpeg", "-v", "error", "-i", sound, *picture, tmp_path / "talk.mp4"], check=True)
    segment(tmp_path / "talk.mp4", "--whisper-model", model, "-o", tmp_path / "talk.srt")
    said, wanted = (
        set(Transcript.of(text.split()).tokens) for text in ((tmp_path / "talk.srt").read_text(), entry["text"])
    )
    assert len(said & wanted) > 0.7 * len(wanted)
