"""Compute pitch and energy frames for each utterance."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("data", type=Path, help="data directory")
    parser.add_argument("scp", type=Path, help="output; the .ark and .columns go beside it")
    parser.add_argument("--kaldi-pitch", type=Path, help="an .scp from compute-kaldi-pitch-feats to use for F0")
    add_config(parser)


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.frames import make_frames

    make_frames(args.data, args.scp, args.config, args.kaldi_pitch)
