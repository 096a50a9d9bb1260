"""Write the prosodic features of each word, as CSV or as a Kaldi archive."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.cli._options import add_speech, read_named_speech


def add_arguments(parser: ArgumentParser) -> None:
    add_speech(parser)
    parser.add_argument("-o", "--output", metavar="FILE", help="an archive gets its .scp and .columns beside it")
    parser.add_argument("--format", choices=("csv", "ark"), help="default: ark if the output ends so, else csv")
    parser.add_argument(
        "--durations", metavar="FILE", help="a recipe's durations.json; with phones in it, audio is aligned"
    )


def run(args: Namespace) -> None:
    import sys

    from prosodic.core.errors import InputError
    from prosodic.core.files import atomic_open
    from prosodic.formats.ark import write_word_table
    from prosodic.pipeline.feature_export import format_csv, prosody_table

    is_archive = args.format == "ark" or (not args.format and Path(args.output or "").suffix in (".ark", ".scp"))
    if is_archive and not args.output:
        raise InputError("an archive needs a file", "Give -o feats.ark.")
    beside = [Path(args.output).with_suffix(suffix) for suffix in (".ark", ".scp", ".columns")] if is_archive else []
    speech = read_named_speech(args, args.output, *beside)
    table = prosody_table(speech, args.durations)
    if is_archive:
        write_word_table(Path(args.output).with_suffix(".scp"), [(speech.words, table)])
    elif args.output:
        with atomic_open(args.output) as file:
            file.writelines(format_csv(speech, table))
    else:
        sys.stdout.buffer.writelines(part.encode() for part in format_csv(speech, table))
