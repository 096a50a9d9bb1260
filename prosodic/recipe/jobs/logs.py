"""Job logs in Kaldi's format: writing a local job's, and reading the end of any."""

import os
import re
import time
from pathlib import Path

_TAIL_BYTES = 8192
_TAIL_LINES = 10
_ENDED = re.compile(r"# Ended \(code (\d+)\) at ")
_FOOTER = re.compile(r"# (Accounting: time=|Ended \(code |Finished at ).*")


def begin(log: Path, command: str) -> None:
    log.parent.mkdir(parents=True, exist_ok=True)
    log.write_bytes(os.fsencode(f"# {command}\n# Started at {_date()}\n#\n"))


def end(log: Path, status: int, seconds: int, threads: int) -> None:
    append(
        log,
        f"# Accounting: time={seconds} threads={threads}\n"
        f"# Ended (code {status}) at {_date()}, elapsed time {seconds} seconds\n",
    )


def append(log: Path, text: str) -> None:
    with open(log, "ab") as file:
        file.write(os.fsencode(text))


def recorded_status(log: Path) -> int | None:
    """How the local job that wrote this log ended; None if it never did."""
    lines = _tail(log)
    match = _ENDED.match(lines[-1]) if lines else None
    return int(match[1]) if match else None


def last_lines(log: Path) -> list[str]:
    """The end of a log, without the launcher's closing lines."""
    lines = [_FOOTER.sub("", line) for line in _tail(log)]
    return [line for line in lines if line.strip("# ")][-_TAIL_LINES:]


def _tail(log: Path) -> list[str]:
    if not log.is_file():
        return []
    with open(log, "rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        return file.read().decode(errors="replace").splitlines()


def _date() -> str:
    return time.strftime("%a %b %e %H:%M:%S %Z %Y")
