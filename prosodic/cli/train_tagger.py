"""Train a neural tagger, resuming from its last checkpoint."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_config
from prosodic.recipe.tasks.registry import TASKS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="folder for the checkpoint and the finished tagger")
    parser.add_argument("--train", nargs=3, action="append", required=True, metavar=("STYLE", "SHARE", "DATA"))
    parser.add_argument("--dev", nargs=2, action="append", required=True, metavar=("STYLE", "DATA"))
    add_config(parser)
    parser.add_argument("--teacher", type=Path, help="a larger tagger to distil")
    parser.add_argument("--task", choices=TASKS[:3], help="train only this task's heads")
    audio = ("TRAIN-DATA", "TRAIN-FEATURES", "DEV-DATA", "DEV-FEATURES")
    parser.add_argument(
        "--audio", nargs=4, type=Path, metavar=audio, help="fit the audio head, in the last --dev style"
    )


def run(args: Namespace) -> None:
    from prosodic.core.errors import InputError
    from prosodic.formats.settings import read_settings
    from prosodic.recipe.stages.train_tagger import fit_audio_head, for_task, train_tagger
    from prosodic.tagger.settings import TaggerSettings

    if not all(share.replace(".", "", 1).isdecimal() for _, share, _ in args.train):
        raise InputError("a SHARE is not a number", "Write, for example, --train acts 1 data/train_ref.")
    train = [(style, float(share), Path(data)) for style, share, data in args.train]
    dev = [(style, Path(data)) for style, data in args.dev]
    settings = read_settings(TaggerSettings(), args.config)
    train_tagger(train, dev, for_task(settings, args.task) if args.task else settings, args.teacher, args.out)
    if args.audio:
        fit_audio_head(args.out, dev[-1][0], args.audio[:2], args.audio[2:])
