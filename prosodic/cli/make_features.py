"""Compute the prosodic features of each word of a data directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("durations", type=Path, help="from estimate-durations")
    parser.add_argument("scp", type=Path, help="output; the .ark and .columns go beside it")
    parser.add_argument("--frames", type=Path, help="the .scp from make-frames")
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.frames import make_features

    make_features(args.data, args.durations, args.frames, args.scp, args.config)
