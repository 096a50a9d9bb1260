"""The recordings that a recipe's published tables were made from, and how a user's copy differs."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_lines, write_text
from prosodic.core.transcript import Transcript

MEMBERS = "members.tsv"
Members = dict[str, dict[str, int]]  # for each split, each recording's number of words


def members_of(splits: Mapping[str, Transcript]) -> Members:
    return {
        split: {name: len(rows) for name, rows in sorted(words.recordings.items())} for split, words in splits.items()
    }


def write_members(path: Path, members: Members) -> None:
    lines = (f"{split}\t{name}\t{words}\n" for split, own in members.items() for name, words in own.items())
    write_text(path, "".join(lines))


def read_members(path: Path) -> Members:
    members: Members = {}
    for number, line in read_lines(path):
        fields = line.split()
        if len(fields) != 3 or not fields[2].isdecimal():
            raise InputError("not a split, a recording and a count", "Correct or remove it.", path=path, line=number)
        members.setdefault(fields[0], {})[fields[1]] = int(fields[2])
    return members


def differences(published: Members, found: Members) -> Iterator[str]:
    for split, own in found.items():
        wanted = published.get(split, {})
        kinds = {
            "missing": wanted.keys() - own.keys(),
            "extra": own.keys() - wanted.keys(),
            "with another number of words": {name for name in own if wanted.get(name, own[name]) != own[name]},
        }
        for kind, names in kinds.items():
            if names:
                yield f"{split}: {len(names)} {kind}, such as {min(names)}"
