"""Stage 0: a corpus in its publisher's layout becomes data directories."""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.formats.datadir import write_datadir
from prosodic.formats.nbest import NBEST, write_nbest
from prosodic.recipe import corpora
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.leaks import stretched_times
from prosodic.recipe.corpora.members import MEMBERS, Members, differences, members_of, read_members, write_members
from prosodic.recipe.corpora.splits import split_recordings


def read_corpus(reader: str, root: Path) -> Corpus:
    """A reader is a module of `prosodic.recipe.corpora` with a function `read(layout)`."""
    known = reader in {module.name for module in pkgutil.iter_modules(corpora.__path__)}
    module = importlib.import_module(f"prosodic.recipe.corpora.{reader}") if known else None
    if module is None or not hasattr(module, "read"):
        raise InputError(f"no corpus reader named {reader!r}", "See docs/own-corpus.md for the readers.")
    corpus: Corpus = module.read(Layout(root))
    return corpus


class Source(NamedTuple):
    reader: str
    root: Path
    lists: Path


class Timing(NamedTuple):
    """What stage 1 will do about word times, and whether the user vouches for the corpus's own."""

    aligns: bool = False  # where there is audio and no phones
    imports: bool = False
    trusted: bool = False


def prepare(source: Source, data: Path, timing: Timing, test: Source | None = None) -> None:
    """Write `data/{train,dev,test}`, and each recogniser's unlabelled output in `data/local/prepared/asr-<name>`.

    `test` is another corpus, whose test set and recognisers are then used.
    """
    corpus, splits = _read_splits(source, timing)
    if test:
        corpus, others = _read_splits(test, timing)
        splits["test"] = others["test"]
        seen = {name for split in ("train", "dev") for name in splits[split].transcript.recordings}
        if shared := seen & splits["test"].transcript.recordings.keys():
            cause = f"{min(shared)!r} is in train or dev too"
            raise InputError(cause, "Rename it if it is another one.", path=test.root)
    for split, part in splits.items():
        write_datadir(data / split, part)
        print(f"{split}: {len(part.transcript.recordings)} recordings, {len(part.transcript):,} words")
    prepared = data / "local" / "prepared"
    write_members(prepared / MEMBERS, _members(splits))
    for name, output in corpus.recognised.items():
        kept = output.only(list(splits["test"].transcript.recordings)) if test else output
        write_datadir(prepared / f"asr-{name}", kept)
    if corpus.nbest and not test:
        write_nbest(prepared / NBEST, corpus.nbest)


def _members(splits: dict[str, Dataset]) -> Members:
    return members_of({split: part.transcript for split, part in splits.items()})


def _read_splits(source: Source, timing: Timing) -> tuple[Corpus, dict[str, Dataset]]:
    corpus = read_corpus(source.reader, source.root)
    for note in corpus.notes:
        print(note)
    reference = _without_leaks(corpus.reference, timing)
    recordings = split_recordings(reference.transcript, source.lists, corpus.splits)
    splits = {split: reference.only(names) for split, names in recordings.items()}
    published = source.lists / MEMBERS
    if published.exists() and (found := list(differences(read_members(published), _members(splits)))):
        print(f"your copy differs from {published}, so your tables will differ from the published ones:")
        print("\n".join(f"  {line}" for line in found))
    return corpus, splits


def _without_leaks(reference: Dataset, timing: Timing) -> Dataset:
    if timing.trusted or not (sign := stretched_times(reference.transcript)):
        return reference
    print(f"the word times show the transcribers' segments: {sign}")
    if timing.imports or (timing.aligns and reference.audio and reference.phones is None):
        print("stage 1 replaces them")
        return reference
    print("left out: the times. Add the audio to have them measured again, or give --trust-times true")
    in_order = reference.take(reference.transcript.spoken_order())
    return replace(in_order, transcript=in_order.transcript.without_times(), phones=None)
