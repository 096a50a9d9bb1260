"""Split a data directory by meeting into OUT/1 to OUT/N, and print N."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import positive


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("out", type=Path)
    parser.add_argument("jobs", type=positive, help="N, unless there are fewer meetings")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.datadirs import split_data

    print(split_data(args.data, args.out, args.jobs))
