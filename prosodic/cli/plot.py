"""Draw a stretch of speech with its words, pitch, energy, pauses and boundary probabilities."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_model, add_speech, options_of, read_named_speech


def add_arguments(parser: ArgumentParser) -> None:
    add_speech(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=".png or .svg")
    parser.add_argument("--start", type=float, help="seconds; default: the first word")
    parser.add_argument("--end", type=float, help="default: the last word, or 15 seconds on")
    add_model(parser)


def run(args: Namespace) -> None:
    from prosodic.pipeline.picture import draw
    from prosodic.pipeline.segmenter import Segmenter

    draw(read_named_speech(args, args.output), Segmenter(**options_of(args)), args.start, args.end, args.output)
