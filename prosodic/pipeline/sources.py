"""What the user may name as input, and the files that no output may replace."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prosodic.core.errors import InputError
from prosodic.core.files import STANDARD_STREAM, StrPath
from prosodic.core.transcript import Transcript
from prosodic.formats.transcripts import by_suffix

Source = Any  # a path, a `Transcript`, or what a recogniser's library returns
MEDIA_SUFFIXES = (
    *(".wav", ".flac", ".sph", ".mp3", ".opus", ".ogg", ".oga", ".aif", ".aiff", ".m4a", ".aac", ".wma"),
    *(".mp4", ".m4v", ".mkv", ".mov", ".webm", ".avi", ".wmv", ".mpg", ".mpeg"),
)


def is_path(source: Source) -> bool:
    return isinstance(source, str | os.PathLike)


def is_media(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(MEDIA_SUFFIXES)


def is_data_directory(path: StrPath) -> bool:
    return any(os.path.isfile(os.path.join(path, name)) for name in ("utt2spk", "wav.scp", "segments", "text"))


def listed(source: Source, output: StrPath | None = None) -> list[Source]:
    """Each input on its own. A folder stands for the transcripts below it, apart from those in `output`."""
    if isinstance(source, Iterator):
        source = list(source)
    is_list = type(source) in (list, tuple) and all(is_path(item) or isinstance(item, Transcript) for item in source)
    return [one for item in (source if is_list else [source]) for one in _within(item, output)]


def _within(source: Source, output: StrPath | None) -> list[Source]:
    if not is_path(source) or not os.path.isdir(source) or is_data_directory(source):
        return [source]
    skipped = os.path.realpath(output) if output else None
    found: list[Source] = []
    for folder, folders, names in os.walk(source):
        inner = sorted(
            Path(folder, name) for name in folders if name[0] != "." and os.path.realpath(Path(folder, name)) != skipped
        )
        found += filter(is_data_directory, inner)
        folders[:] = [path.name for path in inner if not is_data_directory(path)]
        files = sorted(name for name in names if name[0] != ".")
        texts = [name for name in files if (kind := by_suffix(name)) and kind.read]
        transcribed = {Path(name).stem for name in texts}
        media = [name for name in files if is_media(name) and Path(name).stem not in transcribed]
        found += [Path(folder, name) for name in sorted(texts + media)]
    if not found:
        raise InputError("no transcript or recording is in this folder", "See docs/formats.md.", path=source)
    return found


@dataclass(frozen=True)
class Inputs:
    """The files that a run reads, by identity, so that a link or another spelling of a path makes no difference."""

    files: frozenset[tuple[int, int]] = frozenset()

    @classmethod
    def of(cls, sources: Iterable[Source]) -> "Inputs":
        files = set()
        for source in filter(is_path, sources):
            with suppress(OSError, ValueError, AttributeError):  # a missing input is reported when it is read
                if source == STANDARD_STREAM:
                    files.add(_identity(sys.stdin.fileno()))
                    continue
                files.add(_identity(source))
                files.update(_identity(entry.path) for entry in os.scandir(source) if entry.is_file())
        return cls(frozenset(files))

    def __or__(self, other: "Inputs") -> "Inputs":
        return Inputs(self.files | other.files) if other.files else self

    def protect(self, path: StrPath) -> None:
        if os.path.isfile(path) and _identity(path) in self.files:
            raise InputError("the output would overwrite an input", "Name another file or folder.", path=path)


def _identity(path: Any) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino
