"""Fit what pitch and energy add to one head of a finished tagger."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.core.labels import STYLES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="a tagger's folder")
    parser.add_argument("head", help="such as sentence, or ending for questions")
    parser.add_argument("--train", nargs=2, type=Path, required=True, metavar=("DATA", "FEATURES"))
    parser.add_argument("--dev", nargs=2, type=Path, required=True, metavar=("DATA", "FEATURES"))
    parser.add_argument("--style", choices=STYLES, default=STYLES[0])


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.fit_audio import fit_audio_head

    fit_audio_head(args.model, args.head, args.style, args.train, args.dev)
