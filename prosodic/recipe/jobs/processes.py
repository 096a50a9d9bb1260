"""Ends local jobs with all that they started. They share the caller's process group, so it cannot be signalled."""

import os
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_GRACE_SECONDS = 2


def terminate_trees(roots: Iterable[int]) -> None:
    family = _freeze(set(roots))
    _send(family, signal.SIGTERM)
    _send(family, signal.SIGCONT)
    deadline = time.monotonic() + _GRACE_SECONDS
    while (family := family & _parents().keys()) and time.monotonic() < deadline:
        time.sleep(0.02)
    _send(_freeze(family), signal.SIGKILL)


def _freeze(generation: set[int]) -> set[int]:
    """Stops processes from the top down, so that none can fork unseen, and returns them all."""
    family: set[int] = set()
    while generation:
        _send(generation, signal.SIGSTOP)
        family |= generation
        generation = {pid for pid, parent in _parents().items() if parent in family} - family
    return family


def _send(pids: set[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError, PermissionError):
            os.kill(pid, number)


def _parents() -> dict[int, int]:
    """The parent of each living process."""
    if os.path.exists("/proc/self/stat"):
        rows = []
        for pid in filter(str.isdecimal, os.listdir("/proc")):
            with suppress(OSError):
                after_name = os.fsdecode(Path("/proc", pid, "stat").read_bytes()).rpartition(")")[2]
                rows.append([pid, *after_name.split()[:2]])
    else:
        with os.popen("ps -A -o pid= -o state= -o ppid=") as listing:
            rows = [line.split() for line in listing]
    return {int(row[0]): int(row[2]) for row in rows if len(row) == 3 and not row[1].startswith("Z")}
