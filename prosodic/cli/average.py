"""Give the mean and spread of each system over several runs, such as one for each seed."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="WORK")
    parser.add_argument("others", type=Path, nargs="+", metavar="WORK")
    add_task(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.compare import average

    print(average([args.first, *args.others], args.task).text(), end="")
