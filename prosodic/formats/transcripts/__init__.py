"""The formats of transcripts. Each module's `FORMAT` registers one, so a new format is one new file."""

import importlib
import os
import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from prosodic.core.errors import InputError
from prosodic.core.files import STANDARD_STREAM, StrPath, read_any_text

if TYPE_CHECKING:
    from prosodic.core.transcript import Transcript
    from prosodic.formats.document import Document

_SNIFFED = 4000  # characters
PLAIN = "text"


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]  # the first is the one we write
    read: Callable[[str, StrPath, str], "Transcript"] | None = None  # the text, its path, and the recording's name
    recognises: Callable[[str], bool] = lambda opening: False
    write: Callable[["Document"], Iterable[str]] | None = None
    one_timed_recording: bool = False  # all that a file of it can hold
    needs_topics: bool = False
    in_any_order: bool = False  # whether its words may be listed out of the order in which they were said


@cache
def formats() -> dict[str, Format]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return {module.FORMAT.name: module.FORMAT for module in modules}


def by_suffix(path: StrPath) -> Format | None:
    """The longest suffix decides, so that `.chapters.vtt` is not `.vtt`."""
    name = os.fspath(path).lower()
    fitting = [(len(suffix), kind.name) for suffix, kind in _suffixes() if name.endswith(suffix)]
    return formats()[max(fitting)[1]] if fitting else None


@cache
def _suffixes() -> list[tuple[str, Format]]:
    return [(suffix.lower(), kind) for kind in formats().values() for suffix in kind.suffixes]


def named(name: str, able_to: str) -> Format:
    """By its name or a suffix, such as `txt`. It must be able to `read` or to `write`."""
    found = formats().get(name.lower()) or by_suffix(f".{name.lstrip('.')}")
    if found is None or getattr(found, able_to) is None:
        choices = ", ".join(kind.name for kind in formats().values() if getattr(kind, able_to))
        raise InputError(f"cannot {able_to} the format {name!r}", f"Choose from {choices}.")
    return found


def recording_name(path: StrPath) -> str:
    """A file's name may be in another encoding than the system's, and we write only valid text."""
    return "stdin" if path == STANDARD_STREAM else Path(path).stem.encode(errors="replace").decode()


def read_transcript(path: StrPath, kind: str | None = None, encoding: str | None = None) -> tuple["Transcript", Format]:
    """The words in file order, and the format: as given, else by the file's suffix, else by its content."""
    text = read_any_text(path, encoding)
    chosen = named(kind, "read") if kind else by_suffix(path)
    if not kind and (chosen is None or chosen.read is None or chosen.name == PLAIN):
        chosen = _by_content(text[:_SNIFFED].lstrip(), path)
    assert chosen and chosen.read
    return chosen.read(text, path, recording_name(path)), chosen


def _by_content(opening: str, path: StrPath) -> Format:
    claimed = [kind for kind in formats().values() if kind.recognises(opening)]
    if len(claimed) > 1:
        raise InputError(f"this may be {claimed[0].name} or {claimed[1].name}", "Give --input-format.", path=path)
    return claimed[0] if claimed else formats()[PLAIN]
