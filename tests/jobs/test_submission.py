"""Site settings and submission, against stand-ins for the schedulers' commands."""

import os
from pathlib import Path

import pytest

from prosodic.core import files
from prosodic.core.errors import InputError
from prosodic.recipe.jobs.schedulers import SCHEDULERS
from prosodic.recipe.jobs.site_config import parse_site_config

RUN_BOTH_TASKS = 'for task in 1 2; do SGE_TASK_ID=$task SLURM_ARRAY_TASK_ID=$task bash "${!#}"; done'
ACCEPT = {"qsub": "echo 'Your job-array 41.1-2:1 (\"a\") has been submitted'", "sbatch": "echo Submitted batch job 41"}


def parse(text):
    return parse_site_config(files.numbered_lines(text, "site.conf"), "site.conf")


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Defines a command, which also records its arguments in `<name>.calls`."""
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def define(name, body):
        (tmp_path / name).write_text(f'#!/bin/bash\necho "$*" >>{name}.calls\n{body}\n')
        (tmp_path / name).chmod(0o755)

    for name in ("qstat", "qdel", "squeue", "scancel"):
        define(name, "")
    for name, answer in ACCEPT.items():
        define(name, f"{RUN_BOTH_TASKS}\n{answer}")
    return define


@pytest.mark.parametrize("scheduler", SCHEDULERS.values())
def test_the_shipped_files_hold_the_built_in_settings(checkout, scheduler):
    assert parse(files.read_text(checkout / scheduler.config_path)) == parse(scheduler.built_in_config)


def test_exact_values_beat_the_wildcard_and_defaults_apply():
    config = parse("command qsub # why\ndefault gpu=0\noption gpu=0 -q cpu.q\noption gpu=* -l gpu=$0,n=$0\n")
    assert config.command == "qsub"
    assert config.flags({}) == "-q cpu.q"
    assert config.flags({"gpu": "2"}) == "-l gpu=2,n=2"
    with pytest.raises(InputError, match="site.conf: no rule for --long-run true"):
        config.flags({"long_run": "true"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("option a=1", "site.conf: no submit command"),
        ("command q\noptoin a=1", "site.conf:2: cannot read"),
        ("command q\noption a=* -x", "site.conf:2: .*ignores its value"),
        ("command q\noption a=1\ndefault a=1", "site.conf:3: the default"),
    ],
)
def test_bad_settings(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("name", "program", "expected"),
    [
        ("queue.pl", "qsub", "-N a -o q/a.log -t 1-2 -l mem_free=2G -pe smp 3 -l gpu=1 -tc 4 -q x q/a.sh"),
        ("slurm.pl", "sbatch", "--output q/a.log --array 1-2%4 --mem=2G --cpus-per-task=3 --gres=gpu:1 -q x q/a.sh"),
    ],
)
def test_submit_command(launchers, stand_in, name, program, expected):
    options = "--mem 1G --num-threads 3 --gpu 1 --max-jobs-run 4 -q x --mem 2G"
    assert launchers[name](*options.split(), "JOB=1:2", "log/a.JOB.log", "touch", "ran.JOB") == (0, "")
    assert Path(f"{program}.calls").read_text().endswith(f" {expected}\n")
    assert sorted(map(str, Path().glob("ran.*"))) == ["ran.1", "ran.2"]


def test_explicit_config(launchers, stand_in):
    arguments = ["--config", "my site.conf", "--queue", "long", "a.log", "true"]
    assert launchers["queue.pl"](*arguments) == (1, "queue.pl: error: my site.conf: no such file. Check --config.\n")
    Path("my site.conf").write_bytes(b"command qsub -terse\r\noption queue=* -q $0.q\r\n")
    stand_in("qsub", 'bash "${!#}"; echo 41')
    assert launchers["queue.pl"](*arguments) == (0, "")
    assert Path("qsub.calls").read_text() == "-terse -N a -o q/a.log -q long.q q/a.sh\n"


def test_a_silent_scheduler_is_waited_for_but_a_forgotten_job_is_not(launchers, stand_in):
    Path("a.log").write_text("from an earlier run\n")
    stand_in("sbatch", ACCEPT["sbatch"])
    complaint = "[ $(wc -l <squeue.calls) = 1 ] && echo Unable to contact slurm controller || echo Invalid job id"
    stand_in("squeue", f"{complaint}; exit 1")
    status, errors = launchers["slurm.pl"]("a.log", "true")
    assert status == 1
    assert errors.startswith("warning: still waiting for job 41")
    assert "Job 41 vanished" in errors
    assert "earlier run" not in errors
    assert Path("scancel.calls").read_text() == "41\n"


def test_a_signal_during_submission_still_cancels(launchers, stand_in, wait_for):
    stand_in("qsub", f"until [ -e answer ]; do sleep 0.01; done; {ACCEPT['qsub']}")
    process = launchers["queue.pl"].start("a.log", "true")
    wait_for(Path("qsub.calls").exists)
    process.terminate()
    Path("answer").touch()
    launchers["queue.pl"].finish(process)
    assert Path("qdel.calls").read_text() == "41\n"


@pytest.mark.parametrize("answer", ["Submitted batch job 41 on cluster far", "41;far"])
def test_a_job_on_another_cluster_is_watched_and_cancelled_there(launchers, stand_in, answer):
    stand_in("sbatch", f"echo '{answer}'")
    stand_in("squeue", "echo CLUSTER: far; echo TIMEOUT")
    status, errors = launchers["slurm.pl"]("-M", "far", "a.log", "true")
    assert status == 1 and "Slurm reports TIMEOUT" in errors
    assert Path("squeue.calls").read_text().endswith("-j 41 --clusters=far\n")
    assert Path("scancel.calls").read_text() == "41 --clusters=far\n"
