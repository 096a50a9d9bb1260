"""Check a data directory for anything that would give wrong numbers."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("--no-audio", action="store_true", help="do not open the audio")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.datadirs import validate_data

    words = validate_data(args.data, not args.no_audio).transcript
    print(f"{args.data} is valid: {len(words.recordings)} meetings, {len(words):,} words")
