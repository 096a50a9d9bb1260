"""Recognise the audio of a data directory: words, phones and N-best lists."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import positive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("out", type=Path, help="new data directory")
    parser.add_argument("--nbest", type=positive, default=50, help="hypotheses for each segment")
    parser.add_argument("--whisper", metavar="MODEL", help="a name or folder, in place of pocketsphinx")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.align import recognise_data

    recognise_data(args.data, args.out, args.nbest, args.whisper)
