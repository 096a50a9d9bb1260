"""Train a neural tagger, resuming from its last checkpoint."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="folder for the checkpoint and the finished tagger")
    parser.add_argument("--train", nargs=3, action="append", required=True, metavar=("STYLE", "SHARE", "DATA"))
    parser.add_argument("--dev", nargs=2, action="append", required=True, metavar=("STYLE", "DATA"))
    parser.add_argument("--config", action="append", default=[], help="settings file; a later one overrides")
    parser.add_argument("--teacher", type=Path, help="a larger tagger to distil")


def run(args: Namespace) -> None:
    from prosodic.errors import InputError
    from prosodic.formats.settings import read_settings
    from prosodic.models.tagger.settings import TaggerSettings
    from prosodic.stages.train_tagger import train_tagger

    if not all(share.replace(".", "", 1).isdecimal() for _, share, _ in args.train):
        raise InputError("a SHARE is not a number", "Write, for example, --train acts 1 data/train_ref.")
    train = [(style, float(share), Path(data)) for style, share, data in args.train]
    dev = [(style, Path(data)) for style, data in args.dev]
    train_tagger(train, dev, read_settings(TaggerSettings(), args.config), args.teacher, args.out)
