"""Fit what a tagger's encoder adds to the live model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="the folder of a tagger with an encoder")
    parser.add_argument("live", type=Path, help="that of one trained with conf/tagger/endpoint.conf")
    parser.add_argument("--dev", nargs=2, action="append", required=True, metavar=("STYLE", "DATA"))


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.fit_endpoint import fit_endpoint

    fit_endpoint(args.model, args.live, [(style, Path(data)) for style, data in args.dev])
