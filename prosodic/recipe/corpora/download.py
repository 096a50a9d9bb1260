"""Fetching a corpus's archive and unpacking it. Either result is whole or absent."""

import lzma
import os
import re
import shutil
import tarfile
import time
import urllib.error
import urllib.request
import zipfile
import zlib
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path, PurePosixPath
from typing import IO, Self

from tqdm import tqdm

from prosodic import __version__
from prosodic.core import files
from prosodic.core.errors import InputError

MAX_UNPACKED_BYTES = 200 << 30
MAX_MEMBERS = 1_000_000
RETRY_SECONDS = (1, 4)  # the pauses after attempts that got no further
_TIMEOUT_SECONDS = 30
_CHUNK_BYTES = 1 << 20
_SOURCE_NOTE = ".unpacked-from"
_BY_HAND = "Get the corpus yourself and pass its folder as --corpus."


def download(url: str, target: Path) -> Path:
    """Fetches `url` unless `target` exists, going on from where an earlier attempt stopped."""
    if target.exists():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    part, version = (target.with_name(target.name + suffix) for suffix in (".part", ".part-version"))
    part.touch()
    furthest, pauses = part.stat().st_size, list(RETRY_SECONDS)
    while True:
        try:
            _fetch_rest(url, part, version)
            break
        except (OSError, HTTPException, ValueError) as error:
            if part.stat().st_size > furthest:
                furthest, pauses = part.stat().st_size, list(RETRY_SECONDS)
            elif pauses and not _is_permanent(error):
                time.sleep(pauses.pop(0))
            else:
                cause = getattr(error, "reason", None) or error
                raise InputError(f"cannot download {url} ({cause})", _BY_HAND) from None
    part.replace(target)
    version.unlink(missing_ok=True)
    return target


def _is_permanent(error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code < 500 and error.code != HTTPStatus.TOO_MANY_REQUESTS
    return isinstance(error, ValueError)


def _fetch_rest(url: str, part: Path, version: Path) -> None:
    offset = part.stat().st_size
    headers = {"User-Agent": f"prosodic/{__version__}"}
    if offset:
        headers["Range"] = f"bytes={offset}-"
        if version.exists() and (known := version.read_text()):
            headers["If-Range"] = known  # a file that has changed since comes whole
    try:
        response = urllib.request.urlopen(urllib.request.Request(url, headers=headers), timeout=_TIMEOUT_SECONDS)
    except urllib.error.HTTPError as error:
        error.close()
        if not offset or error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            raise
        if error.headers.get("Content-Range") != f"bytes */{offset}":  # else the part is already whole
            part.write_bytes(b"")
            _fetch_rest(url, part, version)
        return
    with response, open(part, "ab") as file:
        start, total = _extent(response)
        if start > offset:
            raise HTTPException("the server sent the wrong part of the file")
        file.truncate(start)  # 0 if the server ignored our range
        if start == 0:
            tag = response.headers.get("ETag", "")
            files.write_text(version, tag if tag.startswith('"') else response.headers.get("Last-Modified", ""))
        with tqdm(desc=part.stem, initial=start, total=total, unit="B", unit_scale=True, disable=None) as progress:
            while chunk := response.read1(_CHUNK_BYTES):
                progress.update(file.write(chunk))
        file.flush()
        os.fsync(file.fileno())
    if total is not None and part.stat().st_size != total:
        raise HTTPException(f"got {part.stat().st_size:,} of {total:,} bytes")


def _extent(response: HTTPResponse) -> tuple[int, int | None]:
    """Where in the file the body starts, and the whole file's size if the server says."""
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        length = response.headers.get("Content-Length")
        return 0, int(length) if length else None
    match = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+|\*)", response.headers.get("Content-Range", ""))
    if not match:
        raise HTTPException("the server did not say which part of the file it sent")
    return int(match[1]), int(match[2]) + 1 if match[3] == "*" else int(match[3])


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
        files.write_text(staging / _SOURCE_NOTE, source)
        _Unpacker(archive, staging).run()
        staging.replace(final)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return folder


class _StrictTarInfo(tarfile.TarInfo):
    """tarfile takes a cut or garbled header for the archive's end, and would drop the rest in silence."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(str(error)) from None


class _Unpacker:
    """Symbolic links are made last, so nothing is ever written through one."""

    def __init__(self, archive: Path, root: Path) -> None:
        self.archive, self.root = archive, root
        self.symbolic_links: dict[Path, str] = {}

    def run(self) -> None:
        try:
            with open(self.archive, "rb") as file:
                is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            if is_zip:
                self._unzip()
            else:
                self._untar()
            self._make_symbolic_links()
        except (tarfile.TarError, zipfile.BadZipFile, EOFError, zlib.error, lzma.LZMAError, RuntimeError) as error:
            raise self._damaged(error) from None
        except OSError as error:
            if error.errno is None:  # gzip and bz2 report bad data so
                raise self._damaged(error) from None
            raise self._refusal(f"cannot be unpacked ({error})") from None

    def _unzip(self) -> None:
        with zipfile.ZipFile(self.archive) as archive:
            members = archive.infolist()
            self._check_limits(len(members), sum(member.file_size for member in members))
            for member in tqdm(members, desc=self.archive.name, unit="file", disable=None):
                if member.is_dir():
                    self._place(member.filename).mkdir(exist_ok=True)
                else:
                    self._write(member.filename, archive.open(member))

    def _untar(self) -> None:
        size = 0
        with tarfile.open(self.archive, tarinfo=_StrictTarInfo) as archive:
            for count, member in enumerate(tqdm(archive, desc=self.archive.name, unit="file", disable=None), 1):
                size += max(member.size, 0)
                self._check_limits(count, size)
                if member.isdir():
                    self._place(member.name).mkdir(exist_ok=True)
                elif member.issym():
                    self.symbolic_links[self._place(member.name)] = member.linkname
                elif member.islnk():
                    self._place(member.name).hardlink_to(self._place(member.linkname))
                elif member.isfile() and (content := archive.extractfile(member)):
                    self._write(member.name, content)
                else:
                    raise self._refusal(f"{member.name!r} is a device or pipe")
            if archive.fileobj:
                archive.fileobj.read(_CHUNK_BYTES)  # a compressor's checksum follows the tar's padding

    def _check_limits(self, members: int, size: int) -> None:
        if members > MAX_MEMBERS:
            raise self._refusal(f"has more than the limit of {MAX_MEMBERS:,} members")
        if size > MAX_UNPACKED_BYTES:
            raise self._refusal(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB")

    def _place(self, name: str) -> Path:
        """Where a member goes, with its parent folders made."""
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise self._refusal(f"{name!r} would be written outside the folder")
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def _write(self, name: str, content: IO[bytes]) -> None:
        with content, open(self._place(name), "wb") as file:
            shutil.copyfileobj(content, file, _CHUNK_BYTES)

    def _make_symbolic_links(self) -> None:
        for path, destination in self.symbolic_links.items():
            path.symlink_to(destination)
        for path, destination in self.symbolic_links.items():
            if os.path.isabs(destination) or not path.resolve().is_relative_to(self.root):
                raise self._refusal(f"the link {str(path.relative_to(self.root))!r} points outside the folder")

    def _damaged(self, error: Exception) -> InputError:
        cause = "unknown format" if "\n" in str(error) else error  # tarfile lists every format it tried
        return InputError(f"not a whole tar or zip archive ({cause})", "Delete it and run again.", path=self.archive)

    def _refusal(self, cause: str) -> InputError:
        return InputError(cause, _BY_HAND, path=self.archive)
