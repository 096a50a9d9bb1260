"""Copy some meetings of a data directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("out", type=Path, help="new data directory")
    parser.add_argument("meetings", nargs="+", help="ids, or patterns such as 'Bmr*'")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.datadirs import subset_data

    subset_data(args.data, args.out, args.meetings)
