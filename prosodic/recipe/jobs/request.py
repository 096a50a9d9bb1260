"""A launcher's command line, `[options] [JOB=1:N] log command...`, read as Kaldi reads it."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from prosodic.core.errors import InputError

THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
USAGE = "[options] [JOB=1:N] log command..."
_VALUE_COUNTS = {"-V": 0, "-pe": 2}


class Request(NamedTuple):
    variable: str  # empty unless this is a job array
    jobs: range
    log_pattern: str
    command_pattern: str
    options: dict[str, str]  # `--num-threads 2` is {"num_threads": "2"}
    scheduler_flags: list[str]  # single-dash options and their values
    threads: int
    max_jobs_run: int | None

    def substitute(self, text: str, job: int | str) -> str:
        return text.replace(self.variable, str(job)) if self.variable else text

    def log(self, job: int) -> Path:
        return Path(self.substitute(self.log_pattern, job))

    def thread_environment(self) -> dict[str, str]:
        return dict.fromkeys(THREAD_VARIABLES, str(self.threads))


def parse_request(arguments: Sequence[str]) -> Request:
    words = list(arguments)
    given = _take_options(words)
    variable, jobs = _take_range(words)
    given += _take_options(words)
    if len(words) < 2:
        raise InputError("a log file and a command are needed", f"Give {USAGE}")
    log, *command = words
    if len(jobs) > 1 and variable not in log:
        raise InputError(f"{len(jobs)} jobs would share the log {log}", f"Put {variable} in its name.")

    threads = [_count(option) for option in given if option[0] in ("--num-threads", "-pe")]
    limits = [_count(option) for option in given if option[0] in ("--max-jobs-run", "-tc")]
    return Request(
        variable,
        jobs,
        log,
        join_for_bash(command),
        options={option[0][2:].replace("-", "_"): option[1] for option in given if option[0].startswith("--")},
        scheduler_flags=[word for option in given if not option[0].startswith("--") for word in option],
        threads=threads[-1] if threads else 1,
        max_jobs_run=min(limits, default=None),
    )


def join_for_bash(words: Sequence[str]) -> str:
    """Words without whitespace stay bare, so that they can be operators; variables expand in double quotes.

    >>> print(join_for_bash(["echo", "$HOME is", "", 'a "b"', "|", "wc"]))
    echo "$HOME is" "" 'a "b"' | wc
    """
    return " ".join(map(_quote, words))


def _quote(word: str) -> str:
    if re.fullmatch(r"\S+", word, re.ASCII):
        return word
    return shlex.quote(word) if '"' in word else f'"{word}"'


def _take_options(words: list[str]) -> list[list[str]]:
    options = []
    while words and words[0].startswith("-"):
        name = words[0]
        if name.startswith("--") and "=" in name:
            raise InputError(f"option {name} has an equals sign", f"Write {name.replace('=', ' ', 1)}.")
        length = 1 + _VALUE_COUNTS.get(name, 1)
        if len(words) < length:
            raise InputError(f"option {name} needs a value")
        options.append([name.replace("_", "-") if name.startswith("--") else name, *words[1:length]])
        del words[:length]
    return options


def _take_range(words: list[str]) -> tuple[str, range]:
    if not words or not re.fullmatch(r"\w+=[^/.]*", words[0]):
        return "", range(1, 2)
    word = words.pop(0)
    if match := re.fullmatch(r"(\w+)=([0-9]+)(?::([0-9]+))?", word):
        first, last = int(match[2]), int(match[3] or match[2])
        if 1 <= first <= last:
            return match[1], range(first, last + 1)
    raise InputError(f"invalid job range {word}", "Write JOB=FIRST:LAST, where 1 <= FIRST <= LAST.")


def _count(option: list[str]) -> int:
    # A parallel environment may ask for a range of slots; only the lowest is certain.
    value = option[-1].partition("-")[0] if option[0] == "-pe" else option[-1]
    if not value.isdecimal() or int(value) < 1:
        raise InputError(f"{option[0]} takes a positive whole number, not '{option[-1]}'")
    return int(value)
