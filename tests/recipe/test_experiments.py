"""A researcher's own features, seeds, systems and test corpora, on the synthetic corpus."""

import csv
import errno
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, prosodic, run_recipe

from prosodic import InputError, Transcript
from prosodic.core.dataset import Table
from prosodic.features.columns import chosen
from prosodic.formats.ark import write_word_table
from prosodic.recipe.jobs import locks
from prosodic.recipe.stages.own_features import own_features
from prosodic.tagger.inputs import STANDARD, chosen_inputs

WORDS = Transcript.of(["so", "=x", "yes"], speaker=["a", "a", "b"], recording="m")


def exported(work, *options):
    return list(csv.DictReader(io.StringIO(prosodic("export", work, *options).stdout)))


def write_rows(path, rows):
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def results(work):
    rows = json.loads((work / "exp/sentence/results.json").read_text())
    return {(row["condition"], row["system"], row["features"]): row for row in rows}


def test_the_manuals_five_commands(mini, tmp_path):
    commands = re.search(r"```sh\n(.*?)```", (ROOT / "docs/experiments.md").read_text(), re.DOTALL)[1]
    assert len(commands.splitlines()) <= 5
    shutil.copytree(mini, tmp_path / "base")
    script = commands.replace("./run.sh", '"$0" --corpus "$1"').replace("length($7)", "$8 + NR % 997 / 9970")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = ["bash", "-ec", script, ROOT / "run.sh", mini / "corpus"]
    shown = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PATH": path}, text=True)
    assert "the trees take: own.letters.given" in shown and "exp/sentence/lm is up to date" in shown
    rows = {tuple(line.split()[:3]): line.split()[3:] for line in shown.splitlines()}
    before, after = map(float, rows["ref", "hmm", "prosody"][:2])
    assert before > after == 0  # this feature gives the answer
    assert rows["ref", "hmm", "lm"][2] == "+0.000" and ("ref", "boost-trref", "prosody") not in rows
    assert "Where they differ most" in shown


def test_posteriors_go_out_and_come_back_as_a_row(mini, tmp_path):
    shutil.copytree(mini, work := tmp_path / "work")
    rows = exported(work)
    assert sum(row["label"] != "" for row in rows) == results(mini)["ref", "hmm", "lm"]["units"]
    file = write_rows(tmp_path / "test.csv", [row | {"mine": row["hmm:lm"]} for row in rows])
    prosodic("add-system", work, file, "mine")
    for folder in ("boost", "tagged"):
        shutil.rmtree(work / "exp/sentence" / folder)
    run_recipe(work, "--corpus", mini / "corpus", "--stage", 9)
    found = results(work)
    assert found["ref", "mine", "unknown"]["error"] == found["ref", "hmm", "lm"]["error"]
    assert "mine" in {test["system"] for test in found["ref", "hmm", "lm+prosody"]["versus"]}
    assert not any(system.startswith("boost") for _, system, _ in found)


def test_a_seed_changes_the_trees_and_an_excluded_group_is_gone(mini, tmp_path):
    shutil.copytree(mini, work := tmp_path / "work")
    options = "--corpus", mini / "corpus", "--seed", 1, "--exclude", "pitch"
    run_recipe(work, *options, "--stop-stage", 6)
    for folder in ("boost", "tagged"):
        shutil.rmtree(work / "exp/sentence" / folder)
    run_recipe(work, *options, "--stage", 9)
    assert not any(name.startswith("pitch") for name in results(work)["ref", "hmm", "prosody"]["usage"])
    assert [row["hmm:pause"] for row in exported(work)] != [row["hmm:pause"] for row in exported(mini)]
    errors = [results(run)["ref", "hmm", "prosody"]["error"] for run in (mini, work)]
    line = re.search(r"^ref +hmm +prosody +(\S+) +(\S+)", prosodic("average", mini, work).stdout, re.M)
    assert list(map(float, line.groups())) == pytest.approx([np.mean(errors), np.std(errors, ddof=1)], abs=1e-3)


def test_the_test_set_may_come_from_another_corpus(mini, tmp_path):
    (other := tmp_path / "other").mkdir()
    names = [f"call{number}" for number in range(8)]
    (other / "utt2spk").write_text("".join(f"{name} {name}\n" for name in names))
    (other / "text").write_text("".join(f"{name} It works. Does it? Yes.\n" for name in names))
    options = "--corpus", mini / "corpus", "--test-corpus", other
    run_recipe(tmp_path / "work", *options, "--stop-stage", 6)
    rows = exported(tmp_path / "work", "--split", "all")
    assert {row["recording"] for row in rows if row["split"] == "test"} <= set(names)
    assert {row["recording"] for row in rows if row["split"] == "train"}.isdisjoint(names)
    assert all(row["hmm:lm"] for row in rows if row["split"] == "test")


@pytest.mark.parametrize("separator", ",;\t")
def test_own_features_are_keyed_and_labels_are_none(tmp_path, separator):
    text = "recording,speaker,word,label,hmm:lm,my f0\nm,b,yes,1,0.5,3\nm,a,so,0,0.5,\nm,a,'=x,1,0.5,2\n"
    (tmp_path / "a.csv").write_text(text.replace(",", separator), "utf-8-sig")
    table = own_features(tmp_path / "a.csv", "ref")(WORDS)
    assert table.names == ("own.my_f0.given",)
    np.testing.assert_array_equal(table.values[:, 0], [np.nan, 2, 3])
    assert own_features(tmp_path / "a.csv", "asr-other") is None
    write_word_table(tmp_path / "a.scp", [(WORDS, Table(("mine",), table.values))])
    np.testing.assert_array_equal(own_features(tmp_path / "a.scp", "ref")(WORDS)["own.mine.given"], [np.nan, 2, 3])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("m,a,so,1\nm,a,no,1\nm,b,yes,1", "a.csv:3: the word is 'no'"),
        ("m,a,so,1\nm,b,yes,1", "has 1 rows, where the data has 2"),
        ("m,a,so,high\nm,a,=x,1\nm,b,yes,1", "a.csv:2: 'high' in the column 'f'"),
        ("m,a,so,1,5", "a.csv:2: 5 fields"),
    ],
)
def test_rows_that_do_not_fit_the_words_are_refused(tmp_path, rows, message):
    (tmp_path / "a.csv").write_text(f"recording,speaker,word,f\n{rows}\n")
    with pytest.raises(InputError, match=message):
        own_features(tmp_path / "a.csv", "ref")(WORDS)


def test_features_are_chosen_by_group_family_or_pattern():
    names = ["pause.after.seconds", "pause.before.seconds", "pitch.next_min.raw", "own.f.given"]
    assert chosen(names, "pause,own", "pause.before") == ["pause.after.seconds", "own.f.given"]
    assert chosen(names, "", "*.next_*") == [*names[:2], names[3]]
    assert not any("pause" in name for name in chosen_inputs(STANDARD, "", "pause"))
    assert chosen_inputs(STANDARD, "", "") == list(STANDARD)


def test_a_run_on_another_node_is_not_joined(tmp_path):
    (tmp_path / locks.RUNNING).write_text("node7 12\n")
    assert "process 12 on node7" in run_recipe(tmp_path, "--stop-stage", 0, check=False).stderr
    assert (tmp_path / locks.RUNNING).exists() and not (tmp_path / "data").exists()


def test_a_disk_without_locks_still_takes_one_run_at_a_time(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOSYS, "not implemented")

    monkeypatch.setattr(locks.fcntl, "flock", refuse)
    assert not locks.hold_lock(0, tmp_path)
    locks.claim(tmp_path, is_locked=False)
    with pytest.raises(InputError, match=f"on {socket.gethostname()}"):
        locks.claim(tmp_path, is_locked=False)


def test_training_asks_the_launcher_for_a_gpu(mini, tmp_path):
    step = ["steps/train_tagger.sh", "--cmd", "echo", "--gpu", "1", tmp_path / "tagger", "--train", "acts", "0"]
    shown = subprocess.run([*step, mini / "data/train_ref"], cwd=ROOT, capture_output=True, text=True).stdout
    assert "--gpu 1 JOB=1:1" in shown
