"""Test each system of one run against the same system of another."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="WORK_A")
    parser.add_argument("second", type=Path, metavar="WORK_B")
    add_task(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.compare import compare
    from prosodic.recipe.stages.experiment import Experiment

    tables = compare(Experiment(args.first, args.task), Experiment(args.second, args.task))
    print("\n".join(table.text() for table in tables), end="")
