"""What all three launchers do alike. queue.pl and slurm.pl run here on real schedulers or not at all."""

import fcntl
import re
import signal
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.xdist_group("schedulers")  # some wait for an empty queue
on_clusters = pytest.mark.parametrize("launcher", ["queue.pl", "slurm.pl"], indirect=True)


def output(log):
    return [line for line in Path(log).read_text().splitlines() if not line.startswith("#")]


def is_unlocked(path):
    with open(path) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def has_empty_queue(launcher):
    return not subprocess.check_output(["qstat"] if launcher.name == "queue.pl" else ["squeue", "-h"])


def test_array_substitution_quoting_and_threads(launcher, monkeypatch):
    monkeypatch.setenv("FROM_CALLER", "yes")
    monkeypatch.setenv("OMP_NUM_THREADS", "9")
    command = [
        *("printf", "'%s\\n'", "NJOBS", "$FROM_CALLER é", "", 'a "JOB" $b', 'it\'s "x"', "|", "cat", "&&"),
        *("printenv", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS", ">&2", ";"),
        *("false", "|", "pwd"),
    ]
    log = str(Path("é 100%j, a:b/log/1 x.JOB.log").absolute())
    assert launcher("--mem", "10M", "JOB=2:3", "--num-threads", "2", "--gpu", "0", log, *command) == (0, "")
    for job in "23":
        expected = [f"N{job}S", "yes é", "", f'a "{job}" $b', 'it\'s "x"', *"2222", str(Path.cwd())]
        assert output(log.replace("JOB", job)) == expected


def test_one_failure_spares_the_others_and_is_shown(launcher):
    command = ["seq", "30", ";", "echo", "reason N", ";", "exit", "$((N==2?99:0))"]
    status, errors = launcher("N=1:3", "log/b.N.log", *command)
    lines = errors.splitlines()
    assert status == 1
    assert lines[0] == f"{launcher.name}: 1 / 3 failed, log is in log/b.*.log"
    assert lines[1] == f"{launcher.name}: log/b.2.log ends (status 99):"
    assert (len(lines), lines[-1]) == (12, "  reason 2")
    assert output("log/b.3.log")[-1] == "reason 3"


def test_a_killed_job_fails(launcher):
    status, errors = launcher("--max-jobs-run", "2", "a.log", "kill", "-9", "$BASHPID")
    assert status == 1
    assert re.match(rf"{launcher.name}: job failed( with status 137)?, log is in a.log\n.*status 137", errors)


def test_max_jobs_run(launcher):
    alone = ["mkdir", "busy", "&&", "sleep", "0.2", "&&", "rmdir", "busy"]
    assert launcher("--max-jobs-run", "1", "JOB=1:2", "log/JOB.log", *alone) == (0, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_jobs_and_their_children(launcher, wait_for, number):
    grandchild = ["flock", "lock.JOB", "sh", "-c", "touch started.JOB; sleep 100", ";", "true"]
    process = launcher.start("--max-jobs-run", "1", "JOB=1:2", "log/JOB.log", *grandchild)
    wait_for(Path("started.1").exists)
    process.send_signal(number)
    assert launcher.finish(process) == (-number, "")
    wait_for(lambda: is_unlocked("lock.1"))
    if launcher.name != "run.pl":
        wait_for(lambda: has_empty_queue(launcher))
    assert not Path("started.2").exists()


@on_clusters
def test_queued_jobs_source_path_sh_and_log_as_kaldi_does(launcher, checkout):
    Path("conf").symlink_to(checkout / "conf")
    Path("path.sh").write_text("set -euo pipefail\nsite=here\nexport OMP_NUM_THREADS=5\n")
    assert launcher("exp/log/a.log", "false", "|", "echo", "$site", "$OMP_NUM_THREADS") == (0, "")
    assert re.fullmatch(
        r"# Running on \S+\n# Started at .+\n# false \| echo \$site \$OMP_NUM_THREADS\nhere 1\n"
        r"# Accounting: time=\d+ threads=1\n# Finished at .+ with status 0\n",
        Path("exp/log/a.log").read_text(),
    )
    assert sorted(path.name for path in Path("exp/q").rglob("*")) == ["a.log", "a.sh", "sync"]


@on_clusters
def test_a_vanished_job_fails_the_step(launcher):
    status, errors = launcher("JOB=1:2", "log/JOB.log", "test", "JOB", "=", "1", "||", "kill", "-9", "$$")
    assert status == 1
    assert "1 / 2 failed" in errors
    assert "vanished" in errors
    assert "vanished" in Path("log/2.log").read_text()


@on_clusters
def test_a_refused_submission_quotes_the_scheduler(launcher):
    status, errors = launcher("--gpu", "1", "a.log", "true")
    assert status == 1
    assert re.search("submission failed.*(unknown resource|Invalid generic resource).*Check conf/", errors, re.DOTALL)


@pytest.mark.parametrize("launcher", ["queue.pl"], indirect=True)
def test_a_job_in_the_error_state_fails_and_is_deleted(launcher, wait_for):
    status, errors = launcher("-wd", "/no/such/folder", "JOB=1:2", "log/JOB.log", "true")
    assert status == 1
    assert "Grid Engine could not run it" in errors
    wait_for(lambda: has_empty_queue(launcher))


@on_clusters
def test_a_status_that_a_shared_disk_shows_late_is_waited_for(launcher, wait_for, monkeypatch):
    monkeypatch.delenv("PROSODIC_SYNC_SECONDS")
    process = launcher.start("JOB=1:1", "log/JOB.log", "touch", "ran", ";", "kill", "-9", "$$")
    wait_for(Path("ran").exists)
    wait_for(lambda: has_empty_queue(launcher))
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(timeout=15)
    Path(f"q/sync/done.{process.pid}.1").write_text("0\n")
    assert launcher.finish(process) == (0, "")


@pytest.mark.parametrize("launcher", ["slurm.pl"], indirect=True)
def test_a_job_on_another_cluster_is_not_taken_for_the_one_with_its_number_here(launcher, wait_for):
    """A real second cluster needs Slurm's database, so only the submission is a stand-in."""
    bystander = subprocess.check_output(["sbatch", "--parsable", "--wrap", "sleep 100"], text=True).strip()
    try:
        Path("sbatch").write_text(f"touch submitted; echo Submitted batch job {bystander} on cluster far\n")
        Path("far.conf").write_text("command bash sbatch\n")
        process = launcher.start("--config", "far.conf", "-M", "far", "a.log", "true")
        wait_for(Path("submitted").exists)
        process.terminate()
        launcher.finish(process)
        state = subprocess.check_output(["squeue", "-h", "-t", "all", "-o", "%T", "-j", bystander], text=True)
        assert state.strip() in ("PENDING", "RUNNING")
    finally:
        subprocess.run(["scancel", bystander], check=True)


@on_clusters
def test_training_on_a_gpu_asks_the_scheduler_for_one(launcher, checkout, tmp_path):
    (tmp_path / "data").mkdir()
    step = ["steps/train_tagger.sh", "--cmd", f"utils/{launcher.name}", "--gpu", "1", tmp_path / "tagger"]
    done = subprocess.run(
        [*step, "--train", "acts", "0", tmp_path / "data"], cwd=checkout, capture_output=True, text=True
    )
    assert re.search("unknown resource.*gpu|Invalid generic resource", done.stderr)  # the test node has none
