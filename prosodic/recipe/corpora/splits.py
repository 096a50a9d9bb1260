"""Dividing a corpus's recordings into train, dev and test."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_lines
from prosodic.core.transcript import Transcript

SPLITS = ("train", "dev", "test")
_HELD_OUT_EVERY = 8


def split_recordings(transcript: Transcript, lists: Path, given: Mapping[str, str]) -> dict[str, set[str]]:
    """By the ids or patterns in `dev.list`, `test.list` and `unused.list`, in that order; train is the rest.

    A corpus that no list mentions keeps its `given` split, or else is split automatically.
    """
    owner: dict[str, str] = {}
    for split in ("dev", "test", "unused"):
        path = lists / f"{split}.list"
        for number, pattern in read_lines(path) if path.exists() else ():
            for name in (name for name in transcript.recordings if fnmatchcase(name, pattern)):
                if owner.setdefault(name, split) != split and split != "unused":
                    raise InputError(f"{name} is in {owner[name]}.list too", "List it once.", path=path, line=number)
    owner = owner or dict(given) or _automatic(transcript)
    splits = {split: {name for name in transcript.recordings if owner.get(name, "train") == split} for split in SPLITS}
    if empty := [split for split, names in splits.items() if not names]:
        remedy = "Train, dev and test each need a recording: add some, or correct dev.list and test.list."
        raise InputError(f"no recording falls in {empty[0]}", remedy, path=lists)
    return splits


def _automatic(transcript: Transcript) -> dict[str, str]:
    """Hold out an eighth for dev and an eighth for test; by speaker, where each recording has one."""
    group = {recording: speaker for recording, speaker in transcript.streams}  # noqa: C416
    if len(transcript.streams) > len(group) or len(set(group.values())) < len(SPLITS):
        group = {recording: recording for recording in group}
    held_out = {1: "dev", 2: "test"}
    split = {name: held_out.get(i % _HELD_OUT_EVERY, "train") for i, name in enumerate(sorted(set(group.values())))}
    return {recording: split[name] for recording, name in group.items()}
