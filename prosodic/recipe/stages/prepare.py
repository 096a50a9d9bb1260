"""Stage 0: a corpus in its publisher's layout becomes data directories."""

import importlib
import pkgutil
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.formats.datadir import write_datadir
from prosodic.recipe import corpora
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.splits import split_recordings


def read_corpus(reader: str, root: Path) -> Corpus:
    """A reader is a module of `prosodic.recipe.corpora` with a function `read(layout)`."""
    known = reader in {module.name for module in pkgutil.iter_modules(corpora.__path__)}
    module = importlib.import_module(f"prosodic.recipe.corpora.{reader}") if known else None
    if module is None or not hasattr(module, "read"):
        raise InputError(f"no corpus reader named {reader!r}", "See docs/own-corpus.md for the readers.")
    corpus: Corpus = module.read(Layout(root))
    return corpus


def prepare(reader: str, root: Path, lists: Path, data: Path) -> None:
    """Write `data/{train,dev,test}`, and each recogniser's unlabelled output in `data/local/prepared/asr-<name>`."""
    corpus = read_corpus(reader, root)
    for note in corpus.notes:
        print(note)
    for split, recordings in split_recordings(corpus.reference.transcript, lists, corpus.splits).items():
        part = corpus.reference.only(recordings)
        write_datadir(data / split, part)
        print(f"{split}: {len(recordings)} recordings, {len(part.transcript):,} words")
    for name, output in corpus.recognised.items():
        write_datadir(data / "local" / "prepared" / f"asr-{name}", output)
