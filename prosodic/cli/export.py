"""Write a CSV row for each unit of a run, with its label and every system's posterior."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_condition, add_task

_SPLITS = ("train", "dev", "test")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("work", type=Path, help="the folder that holds data/ and exp/")
    add_task(parser)
    add_condition(parser)
    parser.add_argument("--split", choices=(*_SPLITS, "all"), default="test", help="only test has posteriors (test)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")


def run(args: Namespace) -> None:
    from contextlib import nullcontext

    from prosodic.core.files import atomic_open
    from prosodic.recipe.stages.exchange import export
    from prosodic.recipe.stages.experiment import Experiment

    experiment = Experiment(args.work, args.task)
    if args.output:
        experiment.protect(args.output)
    with atomic_open(args.output) if args.output else nullcontext(sys.stdout) as file:
        export(experiment, args.condition, _SPLITS if args.split == "all" else [args.split], file)
