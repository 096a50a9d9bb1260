"""Draw a stretch of speech with its words, pitch, energy, pauses and boundary probabilities."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_speech, refuse_overwriting
from prosodic.core.labels import STYLES


def add_arguments(parser: ArgumentParser) -> None:
    add_speech(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help=".png or .svg")
    parser.add_argument("--start", type=float, help="seconds; default: the first word")
    parser.add_argument("--end", type=float, help="default: the last word, or 15 seconds on")
    parser.add_argument("--style", choices=STYLES, default=STYLES[0])
    parser.add_argument("--model", metavar="DIR")


def run(args: Namespace) -> None:
    from prosodic.pipeline.inputs import read_speech
    from prosodic.pipeline.picture import draw
    from prosodic.pipeline.segmenter import Segmenter

    refuse_overwriting(args)
    speech = read_speech(args.inputs, args.audio, args.rttm, args.input_format)
    draw(speech, Segmenter(args.model, args.style), args.start, args.end, args.output)
