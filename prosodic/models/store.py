"""A model file: named arrays and JSON in one .npz, with no pickle and the same bytes for the same model."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from tokenize import TokenError
from typing import Any

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.core.files import MAX_FILE_BYTES, StrPath, atomic_open, read_bytes

FORMAT_VERSION = 1
_HEADER = "header.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, TokenError, SyntaxError, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError),
)


def save_arrays(path: StrPath, arrays: Mapping[str, Array], meta: Mapping[str, Any]) -> None:
    members = {_HEADER: json.dumps({"version": FORMAT_VERSION, "meta": meta}, sort_keys=True).encode()}
    for name, array in sorted(arrays.items()):
        content = io.BytesIO()
        np.save(content, np.asarray(array, order="C"), allow_pickle=False)
        members[f"{name}.npy"] = content.getvalue()
    with atomic_open(path, "wb") as file, zipfile.ZipFile(file, "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 1)  # ZipInfo's date is fixed


def load_arrays(path: StrPath) -> tuple[dict[str, Array], dict[str, Any]]:
    content = read_bytes(path)
    with damage_reported(path), zipfile.ZipFile(io.BytesIO(content)) as archive:
        require(sum(member.file_size for member in archive.infolist()) <= MAX_FILE_BYTES, "it unpacks too large")
        header = json.loads(archive.read(_HEADER))
        if header["version"] > FORMAT_VERSION:
            cause = f"model format {header['version']} is newer than this program's {FORMAT_VERSION}"
            raise InputError(cause, "Upgrade prosodic, or train the model again.", path=path)
        arrays = {
            name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name != _HEADER
        }
        return arrays, dict(header["meta"])


@contextmanager
def damage_reported(path: StrPath) -> Iterator[None]:
    """Blame the file for whatever goes wrong while a model is rebuilt from it."""
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        cause = f"damaged, or not a model of this kind ({error})"
        raise InputError(cause, "Check the path, or train the model again.", path=path) from None


def require(condition: Any, otherwise: str) -> None:
    """Raise ValueError unless `condition` holds everywhere."""
    if not np.all(condition):
        raise ValueError(otherwise)


def checked(arrays: Mapping[str, Array], name: str, dtype: type, *shape: int) -> Array:
    """The named array, if it has the type and shape that compiled code will take on trust."""
    require(arrays[name].dtype == dtype and arrays[name].shape == shape, f"'{name}' has the wrong type or shape")
    return np.ascontiguousarray(arrays[name])
