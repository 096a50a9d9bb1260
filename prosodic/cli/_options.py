"""Options that several tools share."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from prosodic.pipeline.options import CHOICES, Options
from prosodic.recipe.tasks.registry import TASKS

if TYPE_CHECKING:
    from prosodic.pipeline.speech import Speech


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def share_of_jobs(text: str) -> slice:
    job, _, jobs = text.partition("/")
    return slice(positive(job) - 1, None, positive(jobs))


def add_task(parser: ArgumentParser) -> None:
    parser.add_argument("--task", choices=TASKS, default=TASKS[0])


def add_condition(parser: ArgumentParser) -> None:
    parser.add_argument("--condition", default="ref", metavar="NAME", help="ref, or asr-<recogniser> (ref)")


def add_feature_choice(parser: ArgumentParser) -> None:
    parser.add_argument("--include", default="", metavar="NAMES", help="only these groups or features: pause,own.*")
    parser.add_argument("--exclude", default="", metavar="NAMES", help="but not these")


def add_experiment(parser: ArgumentParser, jobs: bool = False) -> None:
    parser.add_argument("work", type=Path, help="the folder that holds data/ and exp/")
    parser.add_argument("out", type=Path, help="output folder")
    add_task(parser)
    parser.add_argument("--seed", type=int, default=0)
    if jobs:
        parser.add_argument("--job", type=share_of_jobs, default=slice(None), metavar="J/N", help="do share J of N")


def add_config(parser: ArgumentParser) -> None:
    parser.add_argument("--config", action="append", default=[], help="settings file; a later one overrides")


def add_speech(parser: ArgumentParser) -> None:
    kinds = (
        "a transcript, captions, audio, video, a folder of them or a data directory; - or nothing for standard input"
    )
    parser.add_argument("inputs", nargs="*", default=["-"], metavar="INPUT", help=kinds)
    parser.add_argument("--audio", metavar="FILE", help="the recording; words without times are aligned to it")
    parser.add_argument("--rttm", metavar="FILE", help="speaker turns")
    formats = "json, srt, vtt, ctm, textgrid, tsv, whisper-text, markdown or text"
    parser.add_argument("--input-format", metavar="NAME", help=f"{formats}; default: by suffix, else by content")
    parser.add_argument("--encoding", metavar="NAME", help="if it is not UTF-8, UTF-16 or Windows-1252")
    parser.add_argument("--recogniser", choices=CHOICES["recogniser"], help="for audio and video (whisper)")
    parser.add_argument("--whisper-model", metavar="NAME", help=f"or a folder ({Options.whisper_model})")


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", metavar="NAME", help="default, fast, or a folder that a recipe trained")
    parser.add_argument("--style", choices=CHOICES["style"], help="as an editor would, or at each dialog act")
    marks = "weigh the input's marks against the model's (auto), only split at them, or ignore them"
    parser.add_argument("--punctuation", choices=CHOICES["punctuation"], help=marks)
    parser.add_argument("--language", metavar="CODE", help="default: as the file says, else by its words")
    parser.add_argument("--threshold", type=float, metavar="P", help="lower gives more sentences")
    parser.add_argument("--clean", action="store_true", help="leave out fillers, repeats and noises")


def add_subtitles(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("subtitles")
    group.add_argument("--cues", choices=CHOICES["cues"], help="within the limits below, or a cue a sentence")
    group.add_argument("--max-lines", type=positive, metavar="N", help=f"of a cue ({Options.max_lines})")
    group.add_argument("--max-line-length", type=positive, metavar="N", help=f"characters ({Options.max_line_length})")
    group.add_argument("--min-cue-seconds", type=float, metavar="S", help=f"({Options.min_cue_seconds:.2f})")
    group.add_argument("--max-cue-seconds", type=float, metavar="S", help=f"({Options.max_cue_seconds:g})")
    speed = f"characters a second, where the speech allows ({Options.max_reading_speed:g})"
    group.add_argument("--max-reading-speed", type=float, metavar="N", help=speed)


def options_of(args: Namespace) -> dict[str, Any]:
    """The keywords of `Segmenter` that the command line gives."""
    return {field.name: value for field in fields(Options) if (value := getattr(args, field.name, None)) is not None}


def read_named_speech(args: Namespace, *outputs: Path | str | None) -> "Speech":
    """The inputs of `add_speech`, once it is sure that no output would overwrite one."""
    from prosodic.pipeline.read import read_speech
    from prosodic.pipeline.sources import Inputs, listed

    sources = listed(args.inputs)
    speech = read_speech(sources, Options(**options_of(args)), args.audio, args.rttm, args.input_format)
    heard = (source.location for source in speech.audio.values())
    inputs = Inputs.of([*sources, args.audio, args.rttm, getattr(args, "durations", None), *heard])
    for output in filter(None, outputs):
        inputs.protect(output)
    return speech
