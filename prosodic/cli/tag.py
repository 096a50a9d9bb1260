"""Decode the test set with a neural tagger."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment
from prosodic.core.labels import STYLES


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser, jobs=True)
    parser.add_argument("--model", default="default", help="default, fast, or the folder of a trained tagger")
    parser.add_argument("--style", choices=STYLES, default=STYLES[0], help="the corpus's kind of sentence")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.tag import tag

    experiment = Experiment(args.work, args.task)
    for condition in experiment.conditions[args.job]:
        tag(experiment, condition, args.model, args.style, args.out)
