"""Fit how far a tagger trusts the marks that its input came with."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="a tagger's folder, which gets marks.json")
    parser.add_argument(
        "pairs", type=Path, help="on each line: a reference, a tab and a recogniser's output; or edited text"
    )


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.fit_marks import fit_marks
    from prosodic.recipe.stages.training_data import require_training_extra

    require_training_extra()
    fit_marks(args.model, args.pairs)
