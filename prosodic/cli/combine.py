"""Tune the combinations of words and prosody on dev, and decode the test set."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser, jobs=True)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.combine import combine
    from prosodic.recipe.stages.experiment import Experiment

    experiment = Experiment(args.work, args.task)
    for condition in experiment.conditions[args.job]:
        combine(experiment, condition, args.out)
