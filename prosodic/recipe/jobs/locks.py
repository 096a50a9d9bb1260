"""One run at a time in a work directory, even on a shared disk whose locks are missing or hold on one node only."""

import errno
import fcntl
import os
import socket
import sys
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_text, write_text

RUNNING = ".running"  # the host and process of the run; run.sh removes it as it ends
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


def hold_lock(descriptor: int, folder: Path) -> bool:
    """False if the disk has no locks. The lock belongs to the open file, so the shell and its jobs keep it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"Another run is using {folder}; waiting for it to end.", file=sys.stderr)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        return False
    return True


def claim(work: Path, is_locked: bool) -> None:
    """For the shell that called us. A lock proves only that no run on this host is at work."""
    host, _, process = read_text(work / RUNNING).strip().partition(" ") if (work / RUNNING).exists() else ("", "", "")
    is_elsewhere = host not in ("", socket.gethostname())
    if is_elsewhere or (not is_locked and process.isdecimal() and _is_alive(int(process))):
        cause = f"process {process} on {host} may still be using this work directory"
        raise InputError(cause, "Wait for it; or, if it has ended, remove this file.", path=work / RUNNING)
    write_text(work / RUNNING, f"{socket.gethostname()} {os.getppid()}\n")


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return error.errno == errno.EPERM
    return True
