import fcntl
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora; tests that ask for it are skipped without one."""
    if not os.environ.get("PROSODIC_CORPORA"):
        pytest.skip("PROSODIC_CORPORA is not set")
    return Path(os.environ["PROSODIC_CORPORA"])


@pytest.fixture(scope="session")
def mini(tmp_path_factory):
    """A finished default run, in a folder whose name needs quoting. Tests that change it work on a copy."""
    from helpers import run_recipe

    base = tmp_path_factory.getbasetemp()
    work = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "déjà vu (it's here)"
    with open(work.parent / "mini.lock", "w") as lock:  # parallel workers share one run
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (work.parent / "output.txt").exists():
            (work.parent / "output.txt").write_text(run_recipe(work).stdout)
    return work


def pytest_collection_modifyitems(items):
    for item in items:
        needs_scheduler = getattr(item, "callspec", None) and item.callspec.params.get("launcher", "run.pl") != "run.pl"
        if needs_scheduler or "corpora" in item.fixturenames:
            item.add_marker("needs_more")
