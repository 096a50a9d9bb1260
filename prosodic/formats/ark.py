"""Tables as Kaldi archives: `<name>.scp`, its `.ark` files, and the column names in `<name>.columns`."""

import copy
import re
import struct
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import atomic_open, read_lines, write_text
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import read_keyed, utterance_id

_LOCATION = re.compile(r"(.*):(\d{1,15})")


Matrix = tuple[str, int, Iterable[Array]]  # key, number of rows, and the rows in blocks


def write_archive(scp: Path, names: Sequence[str], matrices: Iterable[Matrix]) -> None:
    """Write the `.ark`, `.columns` and, last, the `.scp`. Not through kaldiio, since hours of frames must stream."""
    ark, entries = scp.with_suffix(".ark").absolute(), []
    with atomic_open(ark, "wb") as file:
        for key, rows, blocks in matrices:
            file.write(f"{key} ".encode())
            entries.append(f"{key} {ark}:{file.tell()}\n")
            file.write(b"\0BFM " + struct.pack("<bibi", 4, rows, 4, len(names) if rows else 0))
            file.writelines(block.astype("<f4", copy=False).tobytes() for block in blocks)
    write_text(scp.with_suffix(".columns"), "".join(f"{name}\n" for name in names))
    write_text(scp, "".join(sorted(entries)))


def write_word_table(scp: Path, parts: Iterable[tuple[Transcript, Table]]) -> None:
    """A matrix for each stream of each part. All parts have the same columns."""
    rest = iter(parts)
    first = list(islice(rest, 1))
    matrices = (
        (utterance_id(key), len(rows), [table.values[rows]])
        for transcript, table in chain(first, rest)
        for key, rows in transcript.streams.items()
    )
    write_archive(scp, first[0][1].names if first else (), matrices)


def merge_archives(parts: Sequence[Path], scp: Path) -> None:
    columns = max((Archive(part).names for part in parts), key=len)
    write_text(scp.with_suffix(".columns"), "".join(f"{name}\n" for name in columns))
    write_text(scp, "".join(sorted(f"{line}\n" for part in parts for _, line in read_lines(part))))


class Archive:
    """Random access to the matrices of an `.scp`. Only matrices are read: no pipe runs, and nothing is unpickled."""

    def __init__(self, scp: Path) -> None:
        self._scp = scp
        self._entries = {key: (scp, *entry) for key, entry in read_keyed(scp).items()}
        columns = scp.with_suffix(".columns")
        self.names = self._stored = tuple(name for _, name in read_lines(columns)) if columns.exists() else ()

    @classmethod
    def union(cls, archives: Sequence["Archive"]) -> "Archive":
        """Archives with the same columns, as one."""
        whole = copy.copy(archives[0])
        whole._entries = {key: entry for archive in archives for key, entry in archive._entries.items()}
        return whole

    def narrowed(self, names: Collection[str]) -> "Archive":
        """The same archive, offering only these of its columns."""
        narrow = copy.copy(self)
        narrow.names = tuple(name for name in self.names if name in names)
        return narrow

    def matrix(self, key: str) -> Array:
        from kaldiio.matio import read_ascii_mat, read_matrix_or_vector

        if key not in self._entries:
            raise InputError(f"no matrix for {key!r}", "Make it again from this data directory.", path=self._scp)
        scp, line, value = self._entries[key]
        location = _LOCATION.fullmatch(value)
        if not location:
            remedy = "Copy the matrices to an archive with `copy-feats scp:... ark,scp:...`."
            raise InputError(f"{value[:80]!r} is not `file.ark:offset`", remedy, path=scp, line=line)
        beside = scp.with_name(Path(location[1]).name)  # so that a moved or copied folder reads its own
        with open(beside if beside.is_file() else location[1], "rb") as file:
            file.seek(int(location[2]))
            read = read_matrix_or_vector if file.peek(2)[:2] == b"\0B" else read_ascii_mat
            try:
                return np.atleast_2d(read(file)).astype(np.float32, copy=False)
            except (AssertionError, ValueError, RuntimeError, MemoryError, OverflowError, struct.error):
                cause = f"{value} is not a whole matrix"
                raise InputError(cause, "Make the archive again.", path=scp, line=line) from None

    def word_table(self, transcript: Transcript, names: Sequence[str] | None = None) -> Table:
        """The rows of `transcript`'s words, with the given columns or all."""
        names = tuple(self.names if names is None else names)
        if missing := [name for name in names if name not in self.names]:
            cause = f"the model needs features that this data lacks: {', '.join(missing[:5])}"
            raise InputError(cause, "Give the data its audio, or train without them.", path=self._scp)
        columns = [self._stored.index(name) for name in names]
        values = np.empty((len(transcript), len(names)), dtype=np.float32)
        for key, rows in transcript.streams.items():
            matrix = self.matrix(utterance_id(key))
            if matrix.shape != (len(rows), len(self._stored)):
                cause = f"{utterance_id(key)} has {len(rows)} words but a {matrix.shape} matrix"
                raise InputError(cause, "Make it again from this data directory.", path=self._scp)
            values[rows] = matrix[:, columns]
        return Table(names, values)
