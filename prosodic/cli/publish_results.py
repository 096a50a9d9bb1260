"""Put a work directory's tables into a recipe's README."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", type=Path)
    parser.add_argument("readme", type=Path)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.report import publish

    publish(args.work, args.readme)
