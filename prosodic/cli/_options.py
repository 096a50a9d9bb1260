"""Options that several tools share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.recipe.tasks.registry import TASKS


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


def add_speech(parser: ArgumentParser) -> None:
    formats = "CTM, JSON, TextGrid, SRT, VTT, text, audio or a data directory; - or nothing for standard input"
    parser.add_argument("inputs", nargs="*", default=["-"], metavar="INPUT", help=formats)
    parser.add_argument("--audio", metavar="FILE", help="the recording; words without times are aligned to it")
    parser.add_argument("--rttm", metavar="FILE", help="speaker turns")
    kinds = ("ctm", "json", "textgrid", "srt", "vtt", "text")
    parser.add_argument("--input-format", choices=kinds, help="default: by suffix, else by content")


def refuse_overwriting(args: Namespace) -> None:
    """An output folder gets files named after the recordings, which are often the inputs' own names."""
    given = [Path(name).resolve() for name in (*args.inputs, args.audio, args.rttm) if name not in (None, "-")]
    if args.output and any(Path(args.output).resolve() in (path, path.parent) for path in given):
        raise InputError("the output could overwrite an input", "Name another file or folder.", path=args.output)
