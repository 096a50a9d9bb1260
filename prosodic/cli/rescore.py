"""Rescore N-best lists with dialog acts, hidden events and prosody."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_experiment


def add_arguments(parser: ArgumentParser) -> None:
    add_experiment(parser)
    parser.add_argument("--nbest", type=Path, action="append", required=True, help="folder of Kaldi N-best files")
    parser.add_argument("--name", default="nbest", help="of the recogniser")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.experiment import Experiment
    from prosodic.recipe.stages.rescore import rescore

    rescore(Experiment(args.work, "rescore", args.seed), args.nbest, f"asr-{args.name}", args.out)
