"""CPU time and peak memory of a command with all its children, and inputs of a chosen size."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.transcript import Transcript

MINUTE, HUNDRED_HOURS = 170, 1_000_000  # words
# A process inherits its parent's peak memory, so a small go-between starts the command.
_GO_BETWEEN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss)"""


def measure(*command: str | Path) -> tuple[str, str]:
    report = subprocess.run([sys.executable, "-S", "-c", _GO_BETWEEN, *command], stdout=subprocess.PIPE, check=True)
    seconds, kilobytes = map(float, report.stdout.split())
    return f"{seconds:.2f}", f"{kilobytes / 1024:.0f}"


def show(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    show(*cells)
    show(*["---"] * len(cells))


def repeated(transcript: Transcript, words: int) -> Transcript:
    """So many words, with the recordings repeated under new names as often as that takes."""
    copies = range(-(-words // len(transcript)))
    parts = (replace(transcript, recording=transcript.recording + f"x{copy}") for copy in copies)
    return Transcript.concatenate(parts).take(np.arange(words))
