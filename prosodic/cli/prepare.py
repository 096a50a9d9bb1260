"""Turn a corpus into train, dev and test data directories."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reader", help="icsi, ami, earnings, librispeech, swbd or kaldi")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("lists", type=Path, help="folder with dev.list and test.list")
    parser.add_argument("data", type=Path, help="output folder")
    parser.add_argument(
        "--test", nargs=3, metavar=("READER", "CORPUS", "LISTS"), help="take the test set from this one"
    )
    parser.add_argument("--aligns", action="store_true", help="stage 1 will align the audio, if there is any")
    parser.add_argument("--imports", action="store_true", help="stage 1 will import alignments")
    parser.add_argument("--trust-times", action="store_true", help="keep times that seem to show reference segments")


def run(args: Namespace) -> None:
    from prosodic.recipe.stages.prepare import Source, Timing, prepare

    other = args.test and Source(args.test[0], Path(args.test[1]), Path(args.test[2]))
    timing = Timing(args.aligns, args.imports, args.trust_times)
    prepare(Source(args.reader, args.corpus, args.lists), args.data, timing, other)
