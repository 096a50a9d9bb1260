"""Fine-tune a pretrained encoder on words alone, resuming from its last checkpoint."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_config
from prosodic.cli._training import add_sources, training_sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="folder for the checkpoint and the finished encoder")
    add_sources(parser)
    add_config(parser)
    parser.add_argument("--start", type=Path, metavar="DIR", help="go on from the finished encoder in this folder")


def run(args: Namespace) -> None:
    from prosodic.formats.settings import read_settings
    from prosodic.tagger.settings import EncoderSettings

    settings, sources = read_settings(EncoderSettings(), args.config), training_sources(args)
    from prosodic.tagger.train.fit import fit_encoder

    fit_encoder(sources, settings, args.out, args.start)
