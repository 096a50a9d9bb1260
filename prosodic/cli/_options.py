"""Options that several tools share."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from prosodic.tasks.registry import TASKS


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def share_of_jobs(text: str) -> slice:
    job, _, jobs = text.partition("/")
    return slice(positive(job) - 1, None, positive(jobs))


def add_experiment(parser: ArgumentParser, jobs: bool = False) -> None:
    parser.add_argument("work", type=Path, help="the folder that holds data/ and exp/")
    parser.add_argument("out", type=Path, help="output folder")
    parser.add_argument("--task", choices=TASKS, default=TASKS[0])
    if jobs:
        parser.add_argument("--job", type=share_of_jobs, default=slice(None), metavar="J/N", help="do share J of N")


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", action="append", default=[], help="settings file; a later one overrides")
