"""Measure how long words and phones last in the training data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("out", type=Path, help="JSON file")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.frames import estimate_durations

    estimate_durations(args.data, args.out)
