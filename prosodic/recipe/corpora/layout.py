"""Finding a corpus's files at any depth below its folder."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from prosodic.core.dataset import Dataset
from prosodic.core.errors import InputError
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.nbest import Entry


@dataclass(frozen=True)
class Corpus:
    reference: Dataset
    recognised: Mapping[str, Dataset] = field(default_factory=dict)  # by recogniser; labels are its own punctuation
    notes: Sequence[str] = ()  # what was left out, and why
    splits: Mapping[str, str] = field(default_factory=dict)  # held-out recordings, if the corpus itself names them
    nbest: Sequence[Entry] = ()


class Layout:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise InputError("no such corpus folder", "Check --corpus.", path=root)
        self.root = root.absolute()
        walk = os.walk(self.root, followlinks=True)
        self._files = sorted(Path(folder, name) for folder, _, names in walk for name in names if name[0] != ".")

    def ending(self, suffix: str, below: str = "") -> list[Path]:
        """Files whose name ends so, in either letter case, optionally below a folder whose path ends as `below`."""
        found = [path for path in self._files if path.name.lower().endswith(suffix.lower())]
        return [
            path for path in found if not below or f"/{below}/" in f"/{path.relative_to(self.root.parent).as_posix()}"
        ]

    def by_stem(self, suffix: str, below: str = "") -> dict[str, Path]:
        return {path.name[: -len(suffix)]: path for path in self.ending(suffix, below)}

    def required(self, suffix: str, below: str = "") -> dict[str, Path]:
        if found := self.by_stem(suffix, below):
            return found
        cause = f"no *{suffix} file" + (f" in a folder {below}" if below else "")
        raise InputError(cause, "Point --corpus at the unpacked corpus.", path=self.root)

    def audio(self, transcript: Transcript, wanted: Mapping[StreamKey, str], suffix: str) -> dict[StreamKey, str]:
        """The file `[<folder>/]<name>` that each stream wants. A corpus has all of its audio or none."""
        known = {name: str(p) for p in self.ending(suffix) for name in (p.name, f"{p.parent.name}/{p.name}")}
        missing = [wanted[key] for key in transcript.streams if wanted[key] not in known]
        if len(missing) == len(transcript.streams):
            return {}
        if missing:
            cause = f"{len(missing)} audio files are missing, such as {missing[0]}"
            raise InputError(cause, "Add them, or move the other audio out of the folder.", path=self.root)
        return {key: known[wanted[key]] for key in transcript.streams}
