"""What made each output folder, so that a rerun skips what is current and redoes what is stale or partial.

A step's folder holds `.stamp.json`: its settings and the content hashes of its inputs and, once it has finished, of
its outputs and of the code that ran. Only the standard library is imported: every step starts here.
"""

import fcntl
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from prosodic.core.errors import InputError
from prosodic.core.files import read_json, read_lines, write_json
from prosodic.recipe.jobs.code import PACKAGE, recorded_code

FORMAT = 1
STAMP = ".stamp.json"
_SCRATCH = ("log", "q", "split", "__pycache__")
_CHECKPOINT = "checkpoint"

Stamp = dict[str, Any]


@dataclass(frozen=True)
class Step:
    folder: Path
    settings: Sequence[str] = ()
    inputs: Sequence[Path] = ()  # compared by content
    sources: Sequence[Path] = ()  # corpora: too large to hash, so compared by size and time
    outputs: Sequence[Path] = ()  # what the step writes outside its folder

    def recipe(self) -> Stamp:
        inputs = [_content_hash(path) for path in self.inputs] + [_listing_hash(path) for path in self.sources]
        return {"format": FORMAT, "settings": sorted(self.settings), "inputs": inputs}

    def why_stale(self, trust_inputs: bool = False) -> str:
        """Empty if the output is current."""
        stamp = _read_stamp(self.folder)
        if "files" not in stamp:
            return "is unfinished" if stamp else "is missing"
        if _changed_files(self.folder, stamp):
            return "was changed or damaged since it was made"
        if trust_inputs:
            return ""
        reasons = {"settings": "other settings", "inputs": "other inputs"}
        wanted = self.recipe()
        return next((f"was made with {reason}" for key, reason in reasons.items() if stamp.get(key) != wanted[key]), "")

    def begin(self, force: bool = False) -> None:
        """Clear the old output. Checkpoints of the same unfinished work stay, and edited files are set aside."""
        old, new = _read_stamp(self.folder), self.recipe()
        new["outputs"] = [os.path.relpath(path, self.folder) for path in self.outputs]
        owned = [_inside(self.folder, name) for name in old.get("outputs", [])]
        for path in [*self.outputs, *([] if old else [self.folder])]:
            if _inside(path, ".") not in owned and (path.is_file() or any(_files(path))):
                raise InputError(
                    "this was not made by the recipe", "Move it away, or choose another folder.", path=path
                )
        if "files" in old:
            _set_aside(self.folder, _changed_files(self.folder, old))
        write_json(
            self.folder / STAMP, {"format": FORMAT, "outputs": sorted({*old.get("outputs", []), *new["outputs"]})}
        )
        resumes = old == new and not force
        for path in [*owned, *self.folder.iterdir()]:
            if path.name != STAMP and not (resumes and path.name.startswith(_CHECKPOINT)):
                _remove(path)
        write_json(self.folder / STAMP, new)


def hold_lock(descriptor: int, folder: Path) -> None:
    """The lock belongs to the open file, so the shell that opened it, and its jobs, keep it after we exit."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        print(f"Another run is using {folder}; waiting for it to end.", file=sys.stderr)
        fcntl.flock(descriptor, fcntl.LOCK_EX)


def finish(folder: Path) -> None:
    stamp = _read_stamp(folder)
    for path in [folder / "split", *folder.glob(f"{_CHECKPOINT}*")]:
        _remove(path)
    files = {name: [*_status(path), _hash(path)] for name, path in _output_files(folder, stamp).items()}
    code = {name: _hash(PACKAGE / name) for name in recorded_code(folder / "log")}
    write_json(folder / STAMP, stamp | {"files": files, "code": code})


def code_changed(folder: Path) -> bool:
    code = _read_stamp(folder).get("code", {})
    return any(not (PACKAGE / name).is_file() or _hash(PACKAGE / name) != was for name, was in code.items())


def discard(folder: Path) -> None:
    """Remove a step's folder, if a step made it."""
    if (folder / STAMP).exists():
        Step(folder).begin()
        _remove(folder)


def _read_stamp(folder: Path) -> Stamp:
    if not (folder / STAMP).exists():
        return {}
    try:
        stamp = dict(read_json(folder / STAMP))
    except (ValueError, TypeError):
        return {"format": FORMAT}
    if stamp.get("format") != FORMAT:
        raise InputError("made by a newer release", "Upgrade prosodic, or choose another --work.", path=folder)
    return stamp


def _inside(folder: Path, name: str) -> Path:
    return Path(os.path.abspath(folder / name))


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, folders, names in os.walk(path, followlinks=True):
        folders[:] = sorted(name for name in folders if name not in _SCRATCH and name[0] != ".")
        yield from (Path(folder, name) for name in sorted(names) if name[0] != "." and Path(folder, name).exists())


def _output_files(folder: Path, stamp: Stamp) -> dict[str, Path]:
    roots = [folder, *(_inside(folder, name) for name in stamp.get("outputs", []))]
    return {os.path.relpath(path, folder): path for root in roots for path in _files(root)}


def _changed_files(folder: Path, stamp: Stamp) -> list[Path]:
    recorded = {_inside(folder, name): record for name, record in stamp["files"].items()}
    return [path for path, record in recorded.items() if not path.is_file() or _hash(path, record) != record[2]]


def _set_aside(folder: Path, changed: list[Path]) -> None:
    for path in filter(Path.is_file, changed):
        kept = folder.parent / ".edited" / f"{path.stat().st_mtime_ns}-{path.parent.name}-{path.name}"
        kept.parent.mkdir(exist_ok=True)
        shutil.copy2(path, kept)
        print(f"{path} was changed after it was made; the changed file is kept as {kept}")


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _status(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _hash(path: Path, record: list[Any] | None = None) -> str:
    if record and record[:2] == _status(path):
        return str(record[2])
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content_hash(path: Path) -> str:
    stamp = _read_stamp(path) if path.is_dir() else {}
    if not path.exists() or (stamp and "files" not in stamp):
        raise InputError("this input is missing or unfinished", "Run the stage that makes it.", path=path)
    names = {os.path.relpath(file, path): file for file in _files(path)}
    hashes = [(f"{path.name}/{n}", _hash(file, stamp.get("files", {}).get(n))) for n, file in names.items()]
    for table in (file for file in names.values() if file.name == "wav.scp"):  # the audio is an input too
        values = [line.split(None, 1)[-1] for _, line in read_lines(table)]
        paths = [name for value in values for name in (value, *value.split()) if os.path.isfile(name)]
        hashes += [(name, str(_status(Path(name)))) for name in paths]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()


def _listing_hash(path: Path) -> str:
    listing = [(os.path.abspath(file), _status(file)) for file in _files(path)]
    return hashlib.sha256(repr(listing).encode()).hexdigest()
