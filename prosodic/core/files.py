"""Reading text within the stated limits, and writing files that are whole or absent."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from prosodic.core.errors import InputError

MAX_FILE_BYTES = 2 << 30
MAX_LINE_CHARACTERS = 64 << 20  # a `text` line holds a speaker's whole recording
STANDARD_STREAM = "-"
_CHUNK_BYTES = 1 << 20
_ANOTHER_SCRIPT = re.compile("[À-ÿ]{5}")  # no western word has so many accents in a row
_NOT_SPACE = re.compile(r"\S")

StrPath = str | os.PathLike[str]


def read_bytes(path: StrPath) -> bytes:
    """The file's content, or standard input's for `-`."""
    if path == STANDARD_STREAM:
        content = io.BytesIO()  # in chunks, since one read of the limit would reserve all of it
        while chunk := sys.stdin.buffer.read(_CHUNK_BYTES):
            _refuse_oversized(content.tell() + content.write(chunk), path)
        return content.getvalue()
    _refuse_oversized(os.stat(path).st_size, path)
    return Path(path).read_bytes()


def _refuse_oversized(size: int, path: StrPath) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES >> 30} GiB", "Split it by recording.", path=path)


def read_text(path: StrPath, encoding: str = "UTF-8") -> str:
    content = read_bytes(path)
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"not {encoding} text", f"Save the file as {encoding}.", path=path, line=line) from None
    except (LookupError, UnicodeError):
        raise InputError(f"no encoding named {encoding!r}", "Give one such as cp1251 or shift_jis.") from None


def read_any_text(path: StrPath, encoding: str | None = None) -> str:
    """A user's file: in the given encoding, or else in UTF-8, UTF-16 or Windows-1252."""
    if encoding:
        return read_text(path, encoding)
    from charset_normalizer import from_bytes

    # Given a sample to judge, it prefers Windows-1252 for some valid UTF-8, such as "€5". So it gets one character.
    encodings = ["utf_8", "utf_16", "cp1252"]
    found = from_bytes(read_bytes(path), steps=1, chunk_size=1, threshold=9, cp_isolation=encodings).best()
    if found is None or "\0" in str(found) or (found.encoding == "cp1252" and _ANOTHER_SCRIPT.search(str(found))):
        remedy = "If it is text, name its encoding with --encoding."
        raise InputError("not text in UTF-8, UTF-16 or Windows-1252", remedy, path=path)
    return str(found)


def split_lines(text: str, path: StrPath) -> list[str]:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_CHARACTERS:
        cause = f"line is longer than the limit of {MAX_LINE_CHARACTERS:,} characters"
        raise InputError(cause, "Break it into lines.", path=path, line=lines.index(longest) + 1)
    return lines


def numbered_lines(text: str, path: StrPath) -> Iterator[tuple[int, str]]:
    """Stripped, non-blank lines with their numbers."""
    return ((number, line) for number, line in enumerate(map(str.strip, split_lines(text, path)), 1) if line)


def read_lines(path: StrPath) -> Iterator[tuple[int, str]]:
    return numbered_lines(read_text(path), path)


def parse_json_values(text: str, path: StrPath, object_hook: Callable[[Any], Any] | None = None) -> Iterator[Any]:
    """Each value of JSON, JSON Lines, or objects that were printed one after another."""
    decoder, place = json.JSONDecoder(object_hook=object_hook), 0
    while found := _NOT_SPACE.search(text, place):
        with _json_errors(path):
            value, place = decoder.raw_decode(text, found.start())
        yield value


def parse_json(text: str, path: StrPath, first_line: int = 1) -> Any:
    with _json_errors(path, first_line):
        return json.loads(text)


@contextmanager
def _json_errors(path: StrPath, first_line: int = 1) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"invalid JSON ({error.msg})", "Check that the file is whole.", path=path, line=line) from None
    except ValueError as error:  # an integer of thousands of digits
        raise InputError(f"invalid JSON ({error})", "Check that this is the right file.", path=path) from None
    except RecursionError:
        raise InputError("JSON is nested too deeply", "Check that this is the right file.", path=path) from None


def read_json(path: StrPath) -> Any:
    return parse_json(read_text(path), path)


def read_versioned(path: StrPath, newest: int) -> dict[str, Any]:
    """One of our own JSON files, if its `format` is one that this release reads."""
    stored = read_json(path)
    if not isinstance(stored, dict) or not isinstance(stored.get("format"), int):
        raise InputError("damaged, or not a file of this kind", "Check the path, or make it again.", path=path)
    if stored["format"] > newest:
        cause = f"format {stored['format']} is newer than this release's {newest}"
        raise InputError(cause, "Upgrade prosodic.", path=path)
    return stored


@contextmanager
def atomic_path(path: StrPath) -> Iterator[Path]:
    """A scratch name to write to; it replaces `path` only if the block ends well."""
    if Path(path).exists() and not Path(path).is_file():  # a pipe or device cannot be replaced
        yield Path(path)
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".partial-{os.getpid()}-{target.name}")
    try:
        yield partial
        if target.exists():  # only then could a power cut lose anything
            with open(partial, "rb+") as written:  # Windows syncs no file that is open only for reading
                os.fsync(written.fileno())
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def atomic_open(path: StrPath, mode: str = "w") -> Iterator[IO[Any]]:
    text: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": "\n"}
    with atomic_path(path) as partial, open(partial, mode, **text) as file:
        yield file


def write_text(path: StrPath, text: str) -> None:
    with atomic_open(path) as file:
        file.write(text)


def write_json(path: StrPath, value: Any, indent: int | None = 1) -> None:
    write_text(path, json.dumps(value, indent=indent, ensure_ascii=False, allow_nan=False) + "\n")
