"""Train BoosTexter on each feature set, and decode the test set."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_config, add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser, jobs=True)
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.formats.settings import read_settings
    from prosodic.recipe.stages.boost import BoostSettings, boost, boost_runs
    from prosodic.recipe.stages.experiment import Experiment

    experiment = Experiment(args.work, args.task, args.seed)
    boost(experiment, boost_runs(experiment)[args.job], read_settings(BoostSettings(), args.config), args.out)
