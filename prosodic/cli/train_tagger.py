"""Train a neural tagger, resuming from its last checkpoint."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from prosodic.cli._options import add_config, add_feature_choice
from prosodic.cli._training import add_sources, training_sources
from prosodic.recipe.tasks.registry import TAGGED_TASKS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, help="folder for the checkpoint and the finished tagger")
    add_sources(parser)
    parser.add_argument("--dev", nargs=2, action="append", required=True, metavar=("STYLE", "DATA"))
    add_config(parser)
    add_feature_choice(parser)
    parser.add_argument("--seed", type=int, default=0, help="added to that of the settings")
    parser.add_argument("--encoder", type=Path, help="a folder from train-encoder: train only the layers above it")
    parser.add_argument("--teacher", type=Path, help="a larger tagger to distil")
    parser.add_argument("--task", choices=TAGGED_TASKS, help="train only this task's heads")
    audio = ("TRAIN-DATA", "TRAIN-FEATURES", "DEV-DATA", "DEV-FEATURES")
    parser.add_argument(
        "--audio", nargs=4, type=Path, metavar=audio, help="fit the audio head, in the last --dev style"
    )


def run(args: Namespace) -> None:
    from prosodic.formats.settings import read_settings
    from prosodic.recipe.stages.fit_audio import fit_audio_head
    from prosodic.recipe.stages.training_data import for_task, read_dev
    from prosodic.tagger.settings import TaggerSettings

    settings, sources = read_settings(TaggerSettings(), args.config), training_sources(args)
    settings = for_task(settings, args.task) if args.task else settings
    settings = replace(settings, seed=settings.seed + args.seed)
    settings = replace(settings, include=args.include or settings.include, exclude=args.exclude or settings.exclude)
    dev = [read_dev(Path(data), style, settings.dev_words) for style, data in args.dev]
    from prosodic.tagger.train.fit import fit_tagger

    fit_tagger(sources, dev, settings, args.out, args.encoder, args.teacher)
    if args.audio:
        fit_audio_head(args.out, "sentence", args.dev[-1][0], args.audio[:2], args.audio[2:])
