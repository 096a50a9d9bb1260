"""Sort a data directory and drop utterances that a table lacks. The old files stay in .backup."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.datadirs import fix_data

    dropped = fix_data(args.data)
    print(f"{args.data}: dropped {len(dropped)} utterances", *dropped)
