"""Add an outside system's posteriors to a run, for stage 9 to score as a row of the tables."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_condition, add_task


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", type=Path, help="the folder that holds data/ and exp/")
    parser.add_argument("csv", type=Path, help="the rows of `prosodic export`, with a column for the system")
    parser.add_argument("name", help="of the system, and of its column")
    add_task(parser)
    add_condition(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.exchange import add_system
    from prosodic.recipe.stages.experiment import Experiment

    add_system(Experiment(args.work, args.task), args.condition, args.csv, args.name)
