import os
import subprocess
import time
from pathlib import Path

import pytest

SCHEDULER_OF = {"queue.pl": "gridengine", "slurm.pl": "slurm"}


class Launcher:
    def __init__(self, path):
        self.path, self.name = path, path.name
        self.started = []

    def start(self, *arguments, **options):
        options = {"stderr": subprocess.PIPE, "text": True} | options
        self.started.append(subprocess.Popen([self.path, *arguments], **options))
        return self.started[-1]

    def __call__(self, *arguments, **options):
        """The exit status and standard error."""
        return self.finish(self.start(*arguments, **options))

    @staticmethod
    def finish(process):
        errors = process.communicate(timeout=60)[1]
        return process.returncode, errors


@pytest.fixture
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture
def launchers(checkout, tmp_path, monkeypatch):
    """The launchers by name, in an empty working folder with an awkward name."""
    (tmp_path / "my café").mkdir()
    monkeypatch.chdir(tmp_path / "my café")
    monkeypatch.setenv("PROSODIC_SYNC_SECONDS", "0")
    made = {name: Launcher(checkout / "utils" / name) for name in ("run.pl", *SCHEDULER_OF)}
    yield made
    for process in (process for launcher in made.values() for process in launcher.started):
        process.terminate()
        process.wait()


@pytest.fixture(params=["run.pl", *SCHEDULER_OF])
def launcher(request, launchers):
    """Each launcher on the real thing."""
    scheduler = SCHEDULER_OF.get(request.param)
    if scheduler and scheduler not in os.environ.get("PROSODIC_SCHEDULERS", "").split():
        pytest.skip(f"PROSODIC_SCHEDULERS lacks {scheduler}; see tests/schedulers.sh")
    return launchers[request.param]


@pytest.fixture
def wait_for():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    return wait
