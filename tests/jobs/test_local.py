import fcntl
import os
import pty
import random
import re
import shutil
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from prosodic.recipe.jobs.request import join_for_bash


@pytest.fixture
def run(launchers):
    return launchers["run.pl"]


def test_log_format_and_ignored_options(run):
    assert run("-V", "-pe", "smp", "3", "-l", "a=b", "--site-option", "x", "JOB=7", "a.log", "echo", "JOB") == (0, "")
    assert re.fullmatch(
        r"# echo 7\n# Started at .+\n#\n7\n# Accounting: time=\d+ threads=3\n"
        r"# Ended \(code 0\) at .+, elapsed time \d+ seconds\n",
        Path("a.log").read_text(),
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.log", "a log file and a command"),
        ("JOB=0:2 JOB.log true", "invalid job range"),
        ("JOB=3:2 JOB.log true", "invalid job range"),
        ("JOB=1: JOB.log true", "invalid job range"),
        ("JOB=1:2 a.log true", "share the log"),
        ("--mem=2G a.log true", "Write --mem 2G"),
        ("--mem", "needs a value"),
        ("--num-threads 0 a.log true", "positive whole number"),
        ("--max-jobs-run x a.log true", "positive whole number"),
        ("--pick some a.log true", "all, failed or incomplete"),
        (". true", "Is a directory"),
    ],
)
def test_bad_command_lines(run, arguments, message):
    status, errors = run(*arguments.split())
    assert (status, errors.count("\n")) == (1, 1)
    assert message in errors


@pytest.mark.parametrize(
    ("pick", "rerun", "status"), [("all", "1234", 0), ("failed", "234", 0), ("incomplete", "34", 1)]
)
def test_pick(run, pick, rerun, status):
    run("JOB=1:2", "JOB.log", "test", "JOB", "=", "1")
    Path("3.log").write_text("# cut short\n")
    assert run("--pick", pick, "JOB=1:4", "JOB.log", "touch", "ran.JOB")[0] == status
    assert "".join(sorted(path.suffix[1:] for path in Path().glob("ran.*"))) == rerun


def test_jobs_run_side_by_side(run):
    meet = "touch at.JOB ; until [ -e at.1 -a -e at.2 -a -e at.3 ] ; do sleep 0.01 ; done"
    assert run("--max-jobs-run", "3", "JOB=1:3", "JOB.log", *meet.split()) == (0, "")


def test_an_orphaned_job_keeps_the_callers_lock_and_group(run, wait_for):
    job = "echo $$ > pid.new ; mv pid.new pid ; until [ -e stop ] ; do sleep 0.01 ; done"
    with open("lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = run.start("a.log", *job.split(), pass_fds=[lock.fileno()])
    try:
        wait_for(Path("pid").exists)
        process.kill()
        process.wait()
        assert os.getpgid(int(Path("pid").read_text())) == os.getpgrp()
        with open("lock") as lock, pytest.raises(BlockingIOError):
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    finally:
        Path("stop").touch()


def test_a_job_that_ignores_term_is_killed(run, wait_for):
    with open("lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = run.start("a.log", "sh", "-c", "trap '' TERM; touch started; sleep 100", pass_fds=[lock.fileno()])
    wait_for(Path("started").exists)
    process.terminate()
    run.finish(process)
    subprocess.run(["flock", "--timeout", "20", "lock", "true"], check=True)


def test_a_closed_pipe_ends_its_writer_quietly(run):
    assert run("a.log", "yes", "|", "head", "-1", ";", "test", "${PIPESTATUS[0]}", "=", "141") == (0, "")


def test_progress_on_a_terminal(run):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    assert run("JOB=1:3", "log/a.JOB.log", "true", stderr=terminal)[0] == 0
    os.close(terminal)
    assert re.search(rb"a\.\*\.log.*/3", os.read(screen, 4096))
    os.close(screen)


@pytest.mark.parametrize("with_package", [True, False], ids=["checkout", "installed"])
def test_copied_utils(run, checkout, with_package):
    shutil.copytree(checkout / "utils", "utils")
    environment = {"PATH": f"{Path(sys.executable).parent}:{os.defpath}", "LC_ALL": "C"}
    if with_package:
        Path("prosodic").symlink_to(checkout / "prosodic")
    else:
        environment["PYTHONPATH"] = str(checkout)
    subprocess.run(["utils/run.pl", "é.log", "touch", "é"], env=environment, check=True)
    assert Path("é").exists()
    assert b"usage: slurm.pl" in subprocess.check_output(["utils/slurm.pl", "--help"], env=environment)


def test_bash_reads_back_words_with_spaces():
    generator = random.Random(0)
    words = ["".join(generator.sample([" ", *generator.choices("a é'\"|&;*()#\t\n", k=5)], 6)) for _ in range(300)]
    printed = subprocess.check_output(["bash", "-c", "printf '%s\\0' " + join_for_bash(words)], text=True)
    assert printed.split("\0")[:-1] == words
