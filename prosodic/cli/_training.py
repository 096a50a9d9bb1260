"""The options that name a training's data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from prosodic.core.errors import InputError

if TYPE_CHECKING:
    from prosodic.tagger.train.sources import Source


def add_sources(parser: ArgumentParser) -> None:
    parser.add_argument("--train", nargs=3, action="append", required=True, metavar=("STYLE", "SHARE", "DATA"))
    without = "do not learn these heads, or `times`, from a source: comma,times data/train"
    parser.add_argument("--without", nargs=2, action="append", default=[], metavar=("NAMES", "DATA"), help=without)


def training_sources(args: Namespace) -> list["Source"]:
    from prosodic.recipe.stages.training_data import read_source, require_training_extra

    require_training_extra()
    if not all(share.replace(".", "", 1).isdecimal() for _, share, _ in args.train):
        raise InputError("a SHARE is not a number", "Write, for example, --train acts 1 data/train_ref.")
    without = {Path(data): names.split(",") for names, data in args.without}
    if unused := without.keys() - {Path(data) for _, _, data in args.train}:
        raise InputError("--without names no source of --train", "Spell both alike.", path=min(unused))
    return [
        read_source(Path(data), style, float(share), without.get(Path(data), ())) for style, share, data in args.train
    ]
