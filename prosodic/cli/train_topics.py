"""Train the cohesion model of `segment --topics` on data directories with labels.topic."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="the folder for topics.json")
    parser.add_argument("--train", type=Path, nargs="+", required=True, metavar="DATA")
    parser.add_argument("--dev", type=Path, nargs="+", required=True, metavar="DATA")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.topics import read_topic_units, train_cohesion

    train_cohesion(read_topic_units(args.train), read_topic_units(args.dev), args.out)
