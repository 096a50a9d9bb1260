"""What made each output folder, so that a rerun skips what is current and redoes what is stale or partial.

A step's folder holds `.stamp.json`: its settings and the content hashes of its inputs and, once it has finished, of
its outputs and of the code that ran. Only the standard library is imported: every step starts here.
"""

import hashlib
import os
import shutil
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
    sources: Sequence[Path] = ()  # corpora: too large to hash, so compared by size and times
    outputs: Sequence[Path] = ()  # what the step writes outside its folder

    def recipe(self) -> Stamp:
        inputs = [_content_hash(path) for path in self.inputs] + [_listing_hash(path) for path in self.sources]
        unhashed: list[Path | str] = [
            *(file for path in self.sources for file in _files(path)),
            *(f for p in self.inputs for f in _audio(p)),
        ]
        touched = hashlib.sha256(repr([os.stat(file).st_ctime_ns for file in unhashed]).encode()).hexdigest()
        return {"format": FORMAT, "settings": sorted(self.settings), "inputs": inputs, "touched": touched}

    def why_stale(self, trust_inputs: bool = False) -> str:
        """Empty if the output is current."""
        stamp = _read_stamp(self.folder)
        if "files" not in stamp:
            return "is unfinished" if stamp else "is missing"
        if _changed_files(self.folder, stamp):
            return "was changed or damaged since it was made"
        if trust_inputs:
            return ""
        reasons = {"settings": "other settings", "inputs": "other inputs", "touched": "other inputs"}
        wanted = self.recipe()
        return next(
            (f"was made with {why}" for key, why in reasons.items() if stamp.get(key, wanted[key]) != wanted[key]), ""
        )

    def begin(self, force: bool = False) -> None:
        """Remove what the step wrote before. Checkpoints of the same unfinished work stay, and so do a user's files."""
        old, new = _read_stamp(self.folder), self.recipe()
        new["outputs"] = [os.path.relpath(path, self.folder) for path in self.outputs]
        owned = [_inside(self.folder, name) for name in old.get("outputs", [])]
        for path in [*self.outputs, *([] if old else [self.folder])]:
            if _inside(path, ".") not in owned and (path.is_file() or any(_files(path))):
                raise InputError(
                    "this was not made by the recipe", "Move it away, or choose another folder.", path=path
                )
        resumes = {key: value for key, value in old.items() if key != "foreign"} == new and not force
        present = _output_files(self.folder, old)
        foreign = sorted(
            present.keys() - old["files"].keys() if "files" in old else present.keys() & set(old.get("foreign", ()))
        )
        ours = [path for name, path in present.items() if name not in foreign]
        ours = [path for path in ours if not (resumes and path.name.startswith(_CHECKPOINT))]
        _set_aside(
            self.folder, _changed_files(self.folder, old) if "files" in old else _after_the_jobs(self.folder, ours)
        )
        outputs = sorted({*old.get("outputs", []), *new["outputs"]})
        write_json(self.folder / STAMP, {"format": FORMAT, "outputs": outputs, "foreign": foreign})
        _clear(self.folder, ours, owned)
        write_json(self.folder / STAMP, new | {"foreign": foreign})


def _after_the_jobs(folder: Path, files: list[Path]) -> list[Path]:
    """In a step that never finished, what is newer than every log may be the user's, and may be a killed job's."""
    logged = max((path.stat().st_ctime_ns for path in [*folder.glob(STAMP), *folder.glob("log/*.log")]), default=0)
    return [path for path in files if path.stat().st_ctime_ns > logged and not path.name.startswith(_CHECKPOINT)]


def _clear(folder: Path, files: list[Path], outputs: list[Path]) -> None:
    for path in [*files, folder / "q", folder / "split", *folder.glob("log/*.log"), *folder.glob("log/.code.*")]:
        _remove(path)
    for root in filter(Path.is_dir, [folder, *outputs]):
        for inner, _, names in os.walk(root, topdown=False):
            for name in (name for name in names if name.startswith(".partial-")):
                os.unlink(os.path.join(inner, name))
            if not os.listdir(inner) and not os.path.islink(inner):
                os.rmdir(inner)


def finish(folder: Path) -> None:
    stamp = _read_stamp(folder)
    foreign = stamp.pop("foreign", [])
    for path in [folder / "split", *(path for path in folder.glob(f"{_CHECKPOINT}*") if path.name not in foreign)]:
        _remove(path)
    written = {name: path for name, path in _output_files(folder, stamp).items() if name not in foreign}
    files = {name: [*_status(path), _hash(path), path.stat().st_ctime_ns] for name, path in written.items()}
    code = {name: _hash(PACKAGE / name) for name in recorded_code(folder / "log")}
    write_json(folder / STAMP, stamp | {"files": files, "code": code})


def code_changed(folder: Path) -> bool:
    code = _read_stamp(folder).get("code", {})
    return any(not (PACKAGE / name).is_file() or _hash(PACKAGE / name) != was for name, was in code.items())


def is_made_from(folder: Path, inputs: Sequence[Path]) -> bool:
    """Whether the step finished, and these inputs of it are still as they were."""
    stamp = _read_stamp(folder)
    return "files" in stamp and all(_content_hash(path) in stamp["inputs"] for path in inputs)


def discard(folder: Path) -> None:
    """Remove what a step made, and its folder if nothing else is in it."""
    if (folder / STAMP).exists():
        Step(folder).begin()
        if os.listdir(folder) == [STAMP]:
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
        shutil.move(path, kept)
        print(f"{path} is not as a finished step left it, so it is kept as {kept}")


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _status(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]


def _hash(path: Path, record: list[Any] | None = None) -> str:
    """A program can set a file's time back, but not the time at which its status last changed."""
    if record and [*record[:2], *record[3:]] == [*_status(path), path.stat().st_ctime_ns]:
        return str(record[2])
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content_hash(path: Path) -> str:
    stamp = _read_stamp(path) if path.is_dir() else {}
    if not path.exists() or (stamp and "files" not in stamp):
        raise InputError("this input is missing or unfinished", "Run the stage that makes it.", path=path)
    names = {os.path.relpath(file, path): file for file in _files(path)}
    hashes = [(f"{path.name}/{n}", _hash(file, stamp.get("files", {}).get(n))) for n, file in names.items()]
    hashes += [(name, str(_status(Path(name)))) for name in _audio(path)]
    return hashlib.sha256(repr(hashes).encode()).hexdigest()


def _audio(path: Path) -> list[str]:
    """The files that a `wav.scp` names are inputs too."""
    values = [
        line.split(None, 1)[-1] for file in _files(path) if file.name == "wav.scp" for _, line in read_lines(file)
    ]
    return [name for value in values for name in (value, *value.split()) if os.path.isfile(name)]


def _listing_hash(path: Path) -> str:
    listing = [(os.path.abspath(file), _status(file)) for file in _files(path)]
    return hashlib.sha256(repr(listing).encode()).hexdigest()
