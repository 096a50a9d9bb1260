"""Train, tune and test the HMM in folds over a whole corpus."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_config, add_experiment, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--folds", type=positive, default=5)
    parser.add_argument("--order", type=positive, default=3, help="of the language model")
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.formats.settings import read_settings
    from prosodic.recipe.stages.cross_validate import cross_validate_hmm
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.trees import SelectionSettings

    experiment, settings = Experiment(args.work, args.task, args.seed), read_settings(SelectionSettings(), args.config)
    cross_validate_hmm(experiment, args.folds, args.order, settings, args.out)
