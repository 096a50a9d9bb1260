import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora; tests that ask for it are skipped without one."""
    if not os.environ.get("PROSODIC_CORPORA"):
        pytest.skip("PROSODIC_CORPORA is not set")
    return Path(os.environ["PROSODIC_CORPORA"])
