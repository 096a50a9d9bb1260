"""Measure each speaker's pitch range over all their recordings."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("frames", type=Path, help="the .scp from make-frames")
    parser.add_argument("out", type=Path, help="JSON file")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.frames import estimate_pitch

    estimate_pitch(args.data, args.frames, args.out)
