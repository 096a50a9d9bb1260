"""Fit how much of a second tagger's opinion a tagger takes."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="the tagger's folder")
    parser.add_argument("partner", type=Path, help="that of a tagger with the same outputs, beside it")
    parser.add_argument("--dev", nargs=2, action="append", required=True, metavar=("STYLE", "DATA"))
    parser.add_argument("--dev-words", type=int, default=50_000, help="at most, from each set")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.fit_partner import fit_partner
    from prosodic.recipe.stages.training_data import read_dev

    fit_partner(args.model, args.partner, [read_dev(Path(data), style, args.dev_words) for style, data in args.dev])
