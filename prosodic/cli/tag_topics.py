"""Train and test the cohesion model and TextTiling, and cross-validate all topic systems."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.topics import tag_topics

    tag_topics(Experiment(args.work, "topic", args.seed), args.out)
