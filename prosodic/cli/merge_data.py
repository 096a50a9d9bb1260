"""Join data directories that jobs wrote."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="new data directory")
    parser.add_argument("parts", type=Path, nargs="+")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.datadirs import merge_data

    print(merge_data(args.parts, args.out))
