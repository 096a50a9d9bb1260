"""The whole recipe on the synthetic corpus."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time

import pytest
from helpers import ROOT, prosodic, run_recipe

from prosodic.models.store import load_arrays

FEATURES = {"lm", "pause", "prosody", "lm+pause", "lm+prosody"}
slow = pytest.mark.skipif(not os.environ.get("PROSODIC_SLOW_TESTS"), reason="PROSODIC_SLOW_TESTS is not set")


def results(work, task="sentence"):
    return json.loads((work / "exp" / task / "results.json").read_text())


def redone(output):
    """The stages in which some step did work."""
    stages = re.split(r"^== \S+ stage (\d):.*$", output, flags=re.MULTILINE)[1:]
    return [
        int(n) for n, text in zip(stages[::2], stages[1::2], strict=True) if re.search(r"^steps/\w+\.sh --", text, re.M)
    ]


@pytest.fixture
def copy(mini, tmp_path):
    """A finished work directory, and the options that give it the same corpus."""
    shutil.copytree(mini, tmp_path / "work")
    return tmp_path / "work", "--corpus", mini / "corpus"


def test_every_cell_of_table_1_is_filled(mini):
    rows = {(row["condition"], row["system"], row["features"]): row for row in results(mini)}
    for condition, systems in (
        ("ref", ["hmm", "boost-trref"]),
        ("asr-synthetic", ["hmm", "boost-trref", "boost-trasr"]),
    ):
        for system in systems:
            assert all(
                rows[condition, system, name]["error"] < rows[condition, system, name]["chance"] for name in FEATURES
            )
            assert rows[condition, system, "prosody"]["error"] < rows[condition, system, "pause"]["error"]
    assert {"interpolation", "posterior-feature", "tagger"} < {system for _, system, _ in rows}
    for row in rows.values():
        assert row["error"] == pytest.approx(100 * (row["misses"] + row["insertions"]) / row["units"], abs=1e-3)
    assert not any(name.startswith("turn") for name in rows["ref", "hmm", "prosody"]["usage"])
    output = (mini.parent / "output.txt").read_text()
    assert "Table 2" in output and "synthetic" in output and output.rstrip().endswith("anna: Sure.")


@pytest.mark.parametrize(
    ("task", "key", "baseline"),
    [
        ("disfluency", "error", "chance"),
        ("dialog-act", "error", "chance"),
        ("topic", "pk", "chance_pk"),
        ("overlap", "balanced_error", "chance_balanced_error"),
        ("rescore", "wer", "chance"),
    ],
)
def test_each_task_runs_on_the_same_stages(copy, task, key, baseline):
    assert min(redone(run_recipe(*copy, "--task", task).stdout)) == 4
    rows = results(copy[0], task)
    combined = next(row for row in rows if (row["system"], row["features"]) == ("hmm", "lm+prosody"))
    assert combined[key] < combined[baseline]
    if task == "rescore":
        assert rows[-1]["system"] == "oracle" and rows[-1]["wer"] <= combined["wer"] < rows[0]["wer"]
        by_acts = {(row["system"], row["features"]): row for row in rows if "act" in row["system"]}
        assert list(by_acts) == [("act-lm", "lm"), ("act-lm", "lm+prosody"), ("true-act", "lm")]
        assert "audio" in by_acts["act-lm", "lm+prosody"]["evidence"]
    if task == "topic":
        table = (copy[0] / "exp/topic/report/systems.csv").read_text().splitlines()
        assert "chance_pk" in table[0] and all(re.search(r",0\.\d+ \(p[=<]", line) for line in table[1:])


def test_folds_test_every_recording_once(copy, mini):
    assert redone(run_recipe(*copy, "--folds", 3, "--stop-stage", 6).stdout) == [6]
    run_recipe(*copy, "--folds", 3, "--stage", 9)
    folded = {(row["system"], row["features"]): row for row in results(copy[0]) if row.get("reference") == "recordings"}
    words = sum(len(line.split()) - 1 for path in (mini / "data").glob("*_ref/text") for line in path.open())
    assert {row["units"] for row in folded.values()} == {words}
    assert folded["hmm", "lm+prosody"]["error"] < folded["hmm", "lm"]["error"] < folded["hmm", "lm"]["chance"]


def test_endpoints_beat_a_timeout(copy):
    run_recipe(*copy, "--task", "endpoint")
    rows = {(row["system"], row["features"]): row for row in results(copy[0], "endpoint") if row["condition"] == "ref"}
    assert rows["hmm", "lm+prosody"]["false_cuts_at_0.3"] < rows["timeout", "pause"]["false_cuts_at_0.3"]
    assert rows["timeout", "pause"]["fewer_than_timeout"] == 0 and rows["tagger", "lm+prosody"]["model"] == "fast"
    assert "False cuts against the wait" in (copy[0] / "exp/endpoint/report/report.html").read_text()


def test_topics_are_trained_on_pooled_directories(mini, tmp_path):
    data = [mini / "data" / name for name in ("train_ref", "dev_ref", "test_ref")]
    prosodic("train-topics", tmp_path, "--train", *data[:2], "--dev", data[2])
    weights = json.loads((tmp_path / "topics.json").read_text())["model"]["columns"]
    assert weights["lm.cohesion60.z"][2] < 0  # the less alike the two sides, the likelier a change


def test_a_rerun_does_nothing_and_a_setting_redoes_only_what_depends_on_it(copy, tmp_path):
    assert redone(run_recipe(*copy).stdout) == []
    conf = shutil.copytree(ROOT / "conf", tmp_path / "conf")
    (conf / "boost.conf").write_text("--max-rounds=20\n")
    assert redone(run_recipe(*copy, "--conf", conf).stdout) == [7, 9]
    assert redone(run_recipe(*copy, "--conf", conf, "--lm-order", 2).stdout) == [4, 6, 9]
    (conf / "features.conf").write_text("--groups=pause,duration\n")
    assert "Run stage 3" in run_recipe(*copy, "--conf", conf, "--lm-order", 2, "--stage", 6, check=False).stderr
    assert redone(run_recipe(*copy, "--conf", conf, "--lm-order", 2).stdout) == [3, 5, 6, 7, 8, 9]


def test_a_step_is_redone_when_code_that_it_ran_changes(copy):
    stamps = {path.parent.name: path for path in (copy[0] / "exp/sentence").glob("*/.stamp.json")}
    stamp = json.loads(stamps["lm"].read_text())
    assert "models/ngram.py" in stamp["code"] and "models/boostexter.py" not in stamp["code"]
    stamp["code"]["models/ngram.py"] = "as it was before an edit"
    stamps["lm"].write_text(json.dumps(stamp))
    assert redone(run_recipe(*copy, "--stage", 5).stdout) == []
    assert redone(run_recipe(*copy).stdout) == [4]


def test_damaged_output_is_redone_and_set_aside(copy, mini):
    work = copy[0]
    (work / "exp/sentence/lm/lm.arpa").write_text("cut short")
    assert "Run stage 4" in run_recipe(work, "--stage", 6, check=False).stderr
    assert redone(run_recipe(*copy).stdout) == [4]
    assert [path.read_text() for path in (work / "exp/sentence/.edited").iterdir()] == ["cut short"]
    assert results(work) == results(mini)


def test_a_missing_stage_is_named_and_foreign_data_is_left_alone(tmp_path, mini):
    assert "Run stage 0" in run_recipe(tmp_path, "--stage", 3, check=False).stderr
    (tmp_path / "data/train").mkdir(parents=True)
    (tmp_path / "data/train/text").write_text("mine")
    assert "not made by the recipe" in run_recipe(tmp_path, "--corpus", mini / "corpus", check=False).stderr
    assert (tmp_path / "data/train/text").read_text() == "mine"


def test_test_labels_reach_no_model(mini, tmp_path):
    corpus = shutil.copytree(mini / "corpus", tmp_path / "corpus")
    labels = corpus / "test/labels.sentence"
    labels.write_text(re.sub(r" [01]\b", lambda _: f" {random.getrandbits(1)}", labels.read_text()))
    run_recipe(tmp_path / "work", "--corpus", corpus, "--nj", 1)
    outcomes = sorted((mini / "exp/sentence").glob("*/outcomes/*.npz"))
    assert len(outcomes) > 30 and results(tmp_path / "work") != results(mini)
    for path in outcomes:  # which also shows that one job gives what two do
        (arrays, details), (same_arrays, same_details) = map(
            load_arrays, (path, tmp_path / "work" / path.relative_to(mini))
        )
        assert details == same_details and (arrays["posteriors"] == same_arrays["posteriors"]).all(), path


def test_no_meeting_is_in_two_sets(mini):
    meetings = [{line.split()[1] for line in path.open()} for path in (mini / "data").glob("*_ref/utt2meeting")]
    assert len(meetings) == 3 and sum(map(len, meetings)) == len(set().union(*meetings))


@pytest.mark.xdist_group("schedulers")
@pytest.mark.parametrize(
    ("scheduler", "launcher", "jobs"),
    [("slurm", "slurm.pl", 2), ("gridengine", "queue.pl", 2), pytest.param("", "run.pl", 7, marks=slow)],
)
def test_results_do_not_depend_on_the_launcher_or_the_jobs(mini, tmp_path, scheduler, launcher, jobs):
    if scheduler not in os.environ.get("PROSODIC_SCHEDULERS", ""):
        pytest.skip(f"{scheduler} is not running; see tests/schedulers.sh")
    run_recipe(tmp_path / "a b", "--cmd", f"utils/{launcher} --mem 1G", "--nj", jobs)
    assert results(tmp_path / "a b") == results(mini)


@slow
def test_twenty_kills_and_two_runs_at_once_change_nothing(mini, tmp_path):
    rng = random.Random(0)

    def start():
        return subprocess.Popen(
            [ROOT / "run.sh", "--work", tmp_path], stdout=subprocess.PIPE, text=True, start_new_session=True
        )

    for kill in range(20):
        run = start()
        # Wait for work in a stage that moves on with each kill, so that every stage is hit on any machine.
        stage = 0
        for line in run.stdout:
            stage = int(line.split()[3][0]) if line.startswith("== ") else stage
            if stage >= kill // 2 and re.match(r"\S+\.sh ", line):
                break
        time.sleep(rng.uniform(0, 0.8))
        os.killpg(run.pid, signal.SIGKILL)
        run.communicate()
    runs = [start(), start()]
    assert [run.communicate() and run.returncode for run in runs] == [0, 0]
    assert results(tmp_path) == results(mini)
