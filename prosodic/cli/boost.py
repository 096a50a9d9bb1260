"""Train BoosTexter on each feature set, and decode the test set."""

from argparse import ArgumentParser, Namespace

from prosodic.cli._options import add_experiment, positive


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser, jobs=True)
    parser.add_argument("--max-rounds", type=positive, default=4000)


def run(args: Namespace) -> None:
    from prosodic.stages.boost import boost, boost_runs
    from prosodic.stages.experiment import Experiment

    experiment = Experiment(args.work, args.task)
    boost(experiment, boost_runs(experiment)[args.job], args.max_rounds, args.out)
