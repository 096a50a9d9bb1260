"""The recipe on what users bring: ICSI with audio and a recogniser's CTM, their own alignments, a download."""

import functools
import http.server
import json
import shutil
import subprocess
import threading

import numpy as np
import pytest
import soundfile
from helpers import ROOT, prosodic, run_recipe, spoken, write_files

from prosodic.core.dataset import Dataset
from prosodic.core.transcript import Transcript
from prosodic.formats.datadir import read_datadir, write_datadir
from prosodic.formats.spans import Span
from prosodic.formats.transcripts.ctm import format_ctm
from prosodic.formats.transcripts.textgrid import format_textgrid

MEETINGS = {
    "Bdb001": ("train", "train1"),
    "Bed002": ("train", "train2"),
    "Bed003": ("dev", "dev1"),
    "Bed006": ("test", "test1"),
}


@pytest.fixture(scope="module")
def icsi(mini, tmp_path_factory):
    """Synthetic meetings in ICSI's layout, with a CTM that names channels as a recogniser would."""
    root, recognised = tmp_path_factory.mktemp("icsi"), []
    for name, (split, meeting) in MEETINGS.items():
        data = read_datadir(mini / "data" / split).only({meeting})
        words, channel = data.transcript, {key[1]: number for number, key in enumerate(data.audio)}
        dadb, trans = "", ""
        for number, rows in enumerate(words.labelled_sentences()):
            said, speaker = words.take(rows), words.speaker[rows[0]]
            timed = "|".join(f"{s:.3f}+{e:.3f}+{w}" for s, e, w in zip(said.start, said.end, said.word, strict=True))
            dadb += f"0,0,{name}_{number},A,{timed},s,{name}-c{channel[speaker]},{speaker},,,,,,\n"
            trans += f"{name}_{number},x,{' '.join(said.word)} .\n"
        write_files(root, {f"text/data/{name}.dadb": dadb, f"text/data/{name}.trans": trans})
        (root / "SPH" / name).mkdir(parents=True)
        for (_, speaker), path in data.audio.items():
            soundfile.write(root / f"SPH/{name}/chan{channel[speaker]}.sph", *soundfile.read(path), format="NIST")
        heard = Transcript.of(words.word, words.start, words.end, [f"c{channel[s]}" for s in words.speaker], name)
        recognised.append(heard.take(np.arange(len(heard)) % 10 > 0))
    write_files(root, {"my asr.ctm": format_ctm(Transcript.concatenate(recognised))})
    return root


def test_icsi_with_audio_and_a_ctm(icsi, tmp_path):
    options = "--recipe", "icsi", "--corpus", icsi, "--align", "false"
    run_recipe(tmp_path, *options, "--asr-ctm", icsi / "my asr.ctm")
    rows = json.loads((tmp_path / "exp/sentence/results.json").read_text())
    row = next(
        r for r in rows if (r["condition"], r["system"], r["features"]) == ("asr-my-asr", "boost-trasr", "prosody")
    )
    assert "audio" in row["evidence"] and 9 < row["recogniser_wer"] < 11 and row["error"] < row["chance"]
    run_recipe(tmp_path, *options, "--stop-stage", 1)
    assert not list((tmp_path / "data").glob("[!.]*asr*"))


def test_a_recipe_downloads_when_given_no_corpus(icsi, tmp_path):
    shutil.make_archive(tmp_path / "served/mrda", "gztar", icsi / "text")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "served")
    prosodic("recipe", tmp_path / "recipe")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, pytest.MonkeyPatch.context() as patch:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        script = tmp_path / "recipe/local/icsi.sh"
        script.write_text(
            script.read_text().partition("https://")[0] + f"http://127.0.0.1:{server.server_port}/mrda.tar.gz\n"
        )
        patch.delenv("PROSODIC_CORPORA", raising=False)
        output = run_recipe(tmp_path / "work", "--recipe", "icsi", "--stop-stage", 2, root=tmp_path / "recipe").stdout
        server.shutdown()
    assert "train: 2 recordings" in output and "has no audio" in output


@pytest.mark.parametrize("kind", ["textgrid", "recording", "segments"])
def test_users_own_alignments(tmp_path, kind):
    words = spoken("we go|1 now|0", start=5)
    write_datadir(tmp_path / "data", Dataset(words.without_times()))
    phones = Transcript.of(["W_B", "IY1_E", "SIL"], [5, 5.05, 5.6], [5.05, 5.14, 6], "1", "call")
    if kind == "textgrid":
        tiers = {name: list(map(Span, t.word, t.start, t.end)) for name, t in (("words", words), ("phones", phones))}
        files = {"A/call.TextGrid": "".join(format_textgrid(tiers))}
    else:
        offset, key = (5, "u") if kind == "segments" else (0, "call")
        parts = {"words.ctm": words, "phones.ctm": phones}
        files = {
            n: format_ctm(Transcript.of(t.word, t.start - offset, t.end - offset, "1", key)) for n, t in parts.items()
        }
        files |= {"utt2spk": "u A\n", "segments": "u call 5 9\n"} if kind == "segments" else {}
    given = write_files(tmp_path / "given", files)
    subprocess.run(["steps/align.sh", "--alignments", given, tmp_path / "data", tmp_path / "out"], cwd=ROOT, check=True)
    aligned = read_datadir(tmp_path / "out")
    assert aligned.transcript.start.tolist() == pytest.approx(words.start.tolist())
    assert (aligned.phones.word.tolist(), aligned.phones.start.tolist()) == (["W", "IY"], [5, 5.05])
