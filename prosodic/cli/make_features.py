"""Compute the prosodic features of each word of a data directory."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_condition, add_config, add_feature_choice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("durations", type=Path, help="from estimate-durations")
    parser.add_argument("scp", type=Path, help="output; the .ark and .columns go beside it")
    parser.add_argument("--frames", type=Path, help="the .scp from make-frames")
    parser.add_argument("--pitch", type=Path, help="from estimate-pitch; without it, each utterance stands alone")
    parser.add_argument("--features", type=Path, help="a CSV or .scp with features of your own")
    add_condition(parser)
    add_feature_choice(parser)
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.frames import FeatureChoice, make_features

    choice = FeatureChoice(args.features, args.condition, args.include, args.exclude)
    make_features(args.data, args.durations, args.frames, args.pitch, args.scp, args.config, choice)
