"""Choose a task's prosodic features and grow its trees."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_config, add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.formats.settings import read_settings
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.trees import SelectionSettings, train_trees

    train_trees(Experiment(args.work, args.task, args.seed), read_settings(SelectionSettings(), args.config), args.out)
