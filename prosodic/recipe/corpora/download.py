"""Fetching a corpus's archive and unpacking it. Either result is whole or absent."""

import lzma
import shutil
import sys
import tarfile
import zipfile
import zlib
from pathlib import Path

import pooch

from prosodic.core import files
from prosodic.core.errors import InputError

MAX_UNPACKED_BYTES = 200 << 30
RETRIES = 2
_SOURCE_NOTE = ".unpacked-from"
_BY_HAND = "Get the corpus yourself and pass its folder as --corpus."


def download(url: str, target: Path) -> Path:
    """Fetches `url` unless `target` exists. No checksum is known, so stage 0 compares the words instead."""
    pooch.get_logger().setLevel("ERROR")
    source = pooch.Pooch(target.parent, "", {target.name: None}, {target.name: url}, retry_if_failed=RETRIES)
    try:
        return Path(source.fetch(target.name, progressbar=sys.stderr.isatty()))
    except (OSError, ValueError) as error:
        raise InputError(f"cannot download {url} ({error})", _BY_HAND) from None


def unpack(archive: Path, folder: Path) -> Path:
    """Makes `folder` from a tar or zip archive, unless an earlier call did. One folder holds one archive."""
    source = f"{archive.name} {archive.stat().st_size}\n"
    if folder.exists() and any(folder.iterdir()):
        if (folder / _SOURCE_NOTE).exists() and files.read_text(folder / _SOURCE_NOTE) == source:
            return folder
        raise InputError(f"holds files that are not from {archive.name}", "Move or delete it.", path=folder)
    final = folder.resolve()
    staging = final.with_name(f".partial-{final.name}")
    shutil.rmtree(staging, ignore_errors=True)  # left by a killed run
    staging.mkdir(parents=True)
    try:
        (_unzip if archive.suffix == ".zip" else _untar)(archive, staging)
        files.write_text(staging / _SOURCE_NOTE, source)
        staging.replace(final)
    except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"cannot be unpacked ({cause})", "Delete it and run again.", path=archive) from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return folder


def _unzip(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        _check_size(path, sum(member.file_size for member in archive.infolist()))
        archive.extractall(folder)


def _untar(path: Path, folder: Path) -> None:
    if not hasattr(tarfile, "data_filter"):
        raise InputError("only Python 3.11.4 or later unpacks a tar archive safely", _BY_HAND, path=path)
    size = 0
    with tarfile.open(path) as archive:
        for member in archive:
            size += member.size
            _check_size(path, size)
            archive.extract(member, folder, filter="data")
        if archive.fileobj:
            archive.fileobj.read(1 << 20)  # a compressor's checksum follows the tar's padding


def _check_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB", _BY_HAND, path=path)
