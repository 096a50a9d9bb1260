"""Train a task's language model."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--order", type=positive, default=3)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.language_models import train_language_model

    train_language_model(Experiment(args.work, args.task, args.seed), args.order, args.out)
