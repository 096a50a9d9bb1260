"""Score every system, and write results.json, the tables and the HTML report."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("systems", type=Path, nargs="+", help="the output folders of stages 6 to 8")
    parser.add_argument("--recipe", default="", help="names the corpus in titles")
    parser.add_argument("--corpus-name", default="", help="icsi or swbd adds the figures of the paper that used it")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.report import report

    report(Experiment(args.work, args.task), args.systems, args.recipe, args.corpus_name, args.out)
