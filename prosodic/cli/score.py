"""Score a segmented transcript against your own punctuated reference."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("reference", help="punctuated words, in any format that `segment` reads")
    parser.add_argument("hypothesis", help="the same, or the JSON of `segment`")


def run(args: Namespace) -> None:
    import json

    from prosodic.pipeline.evaluation import score

    print(json.dumps(score(args.reference, args.hypothesis), indent=1))
