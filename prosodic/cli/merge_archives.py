"""Join the .scp files that jobs wrote."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scp", type=Path)
    parser.add_argument("parts", type=Path, nargs="+")


def run(args: Namespace) -> None:
    from prosodic.formats.ark import merge_archives

    merge_archives(args.parts, args.scp)
