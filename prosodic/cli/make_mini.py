"""Generate the small synthetic meeting corpus."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)


def run(args: Namespace) -> None:
    from prosodic.recipe.corpora.synthetic.corpus import generate

    generate(args.out, args.seed)
