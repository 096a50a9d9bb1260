"""A researcher's own features, from a CSV or a Kaldi archive, as the group `own`."""

import re
from collections.abc import Callable
from pathlib import Path

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, OWN_GROUP
from prosodic.formats.ark import Archive
from prosodic.formats.word_csv import ABOUT, WordCsv
from prosodic.recipe.stages.experiment import REFERENCE

_NOT_IN_NAMES = re.compile(r"[.,\s]+")


def own_features(path: Path, condition: str) -> Callable[[Transcript], Table] | None:
    """None if the file has nothing for this recogniser's words, which then get models of their own."""
    if path.suffix.lower() in (".scp", ".ark"):
        archive = Archive(path.with_suffix(".scp"))
        names = _named(_new(archive.names, path), path)
        return (
            (lambda words: _renamed(archive.word_table(words, list(names)), names)) if condition == REFERENCE else None
        )
    rows = WordCsv.read(path, condition, REFERENCE)
    names = _named(_new(tuple(rows.header), path), path)
    if not rows.streams and condition != REFERENCE:
        return None
    return lambda words: _renamed(rows.table(list(names), words.streams, words.word), names)


def _new(columns: tuple[str, ...], path: Path) -> list[str]:
    """Not what `export` or `features` wrote: a label or a system's answer must never become a feature."""
    if found := [name for name in columns if name and name not in ABOUT and name not in COLUMNS and ":" not in name]:
        return found
    remedy = "Add a column with a name of its own. An archive lists its names in a .columns file beside it."
    raise InputError("there is no new feature here", remedy, path=path)


def _named(columns: list[str], path: Path) -> dict[str, str]:
    names = {name: f"{OWN_GROUP}.{_NOT_IN_NAMES.sub('_', name)}.given" for name in columns}
    if len(set(names.values())) < len(columns):
        raise InputError("two columns have the same name", "Rename one.", path=path)
    return names


def _renamed(table: Table, names: dict[str, str]) -> Table:
    return Table(tuple(names.values()), table.values)
