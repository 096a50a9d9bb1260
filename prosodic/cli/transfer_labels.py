"""Carry reference labels over to recognised words, and report the word error."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", type=Path, help="data directory")
    parser.add_argument("recognised", type=Path, help="data directory or CTM")
    parser.add_argument("out", type=Path, help="new data directory")
    parser.add_argument("--time-limit", type=float, default=1.0, help="seconds that paired words may lie apart")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.transfer import transfer_data

    transfer_data(args.reference, args.recognised, args.out, args.time_limit)
