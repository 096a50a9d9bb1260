"""Download archives and unpack them."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("urls", nargs="+", metavar="URL")


def run(args: Namespace) -> None:
    from prosodic.recipe.corpora.download import download, unpack

    for url in args.urls:
        name = "-".join(url.split("/")[3:])
        unpack(download(url, args.folder / ".archives" / name), args.folder / name.partition(".")[0])
