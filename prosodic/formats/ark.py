"""Tables as Kaldi archives: `<name>.scp`, its `.ark` files, and the column names in `<name>.columns`."""

import re
import struct
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from prosodic.dataset import Table
from prosodic.errors import InputError
from prosodic.files import atomic_open, read_lines, write_text
from prosodic.formats.keyed import read_keyed, utterance_id
from prosodic.transcript import Array, Transcript

_LOCATION = re.compile(r"(.*):(\d{1,15})")
_BLOCK_ROWS = 1 << 16


def write_archive(scp: Path, matrices: Iterable[tuple[str, Table]]) -> None:
    """Write the `.ark`, `.columns` and, last, the `.scp`, holding one matrix in memory at a time."""
    ark = scp.with_suffix(".ark").absolute()
    entries = []
    names: tuple[str, ...] = ()
    with atomic_open(ark, "wb") as file:
        for key, table in matrices:
            file.write(f"{key} ".encode())
            entries.append(f"{key} {ark}:{file.tell()}\n")
            names, (rows, columns) = table.names, table.values.shape
            # kaldiio would copy the whole matrix, and ten hours of frames must stream.
            file.write(b"\0BFM " + struct.pack("<bibi", 4, rows, 4, columns if rows else 0))
            for first in range(0, rows, _BLOCK_ROWS):
                file.write(table.values[first : first + _BLOCK_ROWS].astype("<f4").tobytes())
    write_text(scp.with_suffix(".columns"), "".join(f"{name}\n" for name in names))
    write_text(scp, "".join(sorted(entries)))


def write_word_table(scp: Path, transcript: Transcript, table: Table) -> None:
    streams = transcript.streams.items()
    write_archive(scp, ((utterance_id(key), Table(table.names, table.values[rows])) for key, rows in streams))


def merge_archives(parts: Sequence[Path], scp: Path) -> None:
    columns = max((Archive(part).names for part in parts), key=len)
    write_text(scp.with_suffix(".columns"), "".join(f"{name}\n" for name in columns))
    write_text(scp, "".join(sorted(f"{line}\n" for part in parts for _, line in read_lines(part))))


class Archive:
    """Random access to the matrices of an `.scp`. Only matrices are read: no pipe runs, and nothing is unpickled."""

    def __init__(self, scp: Path) -> None:
        self._scp = scp
        self._entries = read_keyed(scp)
        columns = scp.with_suffix(".columns")
        self.names = tuple(name for _, name in read_lines(columns)) if columns.exists() else ()

    def __contains__(self, key: str) -> bool:
        return key in self._entries

    def matrix(self, key: str) -> Array:
        from kaldiio.matio import read_ascii_mat, read_matrix_or_vector

        if key not in self._entries:
            raise InputError(f"no matrix for {key!r}", "Make it again from this data directory.", path=self._scp)
        line, value = self._entries[key]
        location = _LOCATION.fullmatch(value)
        if not location:
            remedy = "Copy the matrices to an archive with `copy-feats scp:... ark,scp:...`."
            raise InputError(f"{value[:80]!r} is not `file.ark:offset`", remedy, path=self._scp, line=line)
        beside = self._scp.with_name(Path(location[1]).name)  # so that a moved or copied folder reads its own
        with open(beside if beside.is_file() else location[1], "rb") as file:
            file.seek(int(location[2]))
            read = read_matrix_or_vector if file.peek(2)[:2] == b"\0B" else read_ascii_mat
            try:
                return np.atleast_2d(read(file)).astype(np.float32, copy=False)
            except (AssertionError, ValueError, RuntimeError, MemoryError, OverflowError, struct.error):
                cause = f"{value} is not a whole matrix"
                raise InputError(cause, "Make the archive again.", path=self._scp, line=line) from None

    def word_table(self, transcript: Transcript, names: Sequence[str] | None = None) -> Table:
        """The rows of `transcript`'s words, with the given columns or all."""
        names = tuple(self.names if names is None else names)
        if missing := [name for name in names if name not in self.names]:
            cause = f"the model needs features that this data lacks: {', '.join(missing[:5])}"
            raise InputError(cause, "Give the data its audio, or train without them.", path=self._scp)
        columns = [self.names.index(name) for name in names]
        values = np.empty((len(transcript), len(names)), dtype=np.float32)
        for key, rows in transcript.streams.items():
            matrix = self.matrix(utterance_id(key))
            if matrix.shape != (len(rows), len(self.names)):
                cause = f"{utterance_id(key)} has {len(rows)} words but a {matrix.shape} matrix"
                raise InputError(cause, "Make it again from this data directory.", path=self._scp)
            values[rows] = matrix[:, columns]
        return Table(names, values)
