"""Stage 0: a corpus in its publisher's layout becomes data directories."""

import importlib
import pkgutil
from pathlib import Path

from prosodic.core.dataset import Dataset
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


def prepare(reader: str, root: Path, lists: Path, data: Path, test: tuple[str, Path, Path] | None = None) -> None:
    """Write `data/{train,dev,test}`, and each recogniser's unlabelled output in `data/local/prepared/asr-<name>`.

    `test` is the reader, folder and lists of another corpus, whose test set and recognisers are then used.
    """
    corpus, splits = _read_splits(reader, root, lists)
    if test:
        corpus, others = _read_splits(*test)
        splits["test"] = others["test"]
        seen = {name for split in ("train", "dev") for name in splits[split].transcript.recordings}
        if shared := seen & splits["test"].transcript.recordings.keys():
            raise InputError(f"{min(shared)!r} is in train or dev too", "Rename it if it is another one.", path=test[1])
    for split, part in splits.items():
        write_datadir(data / split, part)
        print(f"{split}: {len(part.transcript.recordings)} recordings, {len(part.transcript):,} words")
    for name, output in corpus.recognised.items():
        kept = output.only(list(splits["test"].transcript.recordings)) if test else output
        write_datadir(data / "local" / "prepared" / f"asr-{name}", kept)


def _read_splits(reader: str, root: Path, lists: Path) -> tuple[Corpus, dict[str, Dataset]]:
    corpus = read_corpus(reader, root)
    for note in corpus.notes:
        print(note)
    splits = split_recordings(corpus.reference.transcript, lists, corpus.splits)
    return corpus, {split: corpus.reference.only(recordings) for split, recordings in splits.items()}
