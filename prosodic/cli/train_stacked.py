"""Grow trees that take held-out language model posteriors as features."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.combine import train_stacked
    from prosodic.recipe.stages.experiment import Experiment

    train_stacked(Experiment(args.work, args.task, args.seed), args.out)
