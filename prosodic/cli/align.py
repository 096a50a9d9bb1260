"""Add word and phone times to a data directory, by forced alignment or from your own alignments."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("out", type=Path, help="new data directory")
    parser.add_argument("--alignments", type=Path, help="a phone CTM, or a folder of CTMs or of TextGrids")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.align import align_data, import_alignments

    if args.alignments:
        import_alignments(args.data, args.alignments, args.out)
    else:
        align_data(args.data, args.out)
