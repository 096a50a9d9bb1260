"""Reading a transcript in whichever format it has."""

import re
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import STANDARD_STREAM, StrPath, decode, read_bytes
from prosodic.core.transcript import Transcript
from prosodic.formats.ctm import parse_ctm
from prosodic.formats.plain import parse_plain
from prosodic.formats.recogniser_json import parse_recogniser_json
from prosodic.formats.subtitles import TIMING, parse_subtitles
from prosodic.formats.textgrid import parse_textgrid

_BY_SUFFIX = {".ctm": "ctm", ".json": "json", ".jsonl": "json", ".srt": "srt", ".vtt": "vtt", ".textgrid": "textgrid"}
_CTM_START = re.compile(r";;|\S+[ \t]+\S+(?:[ \t]+(?:-?\d+[.,]\d+|\*)){2}[ \t]+\S+|(?:\S+ \S+ [\d.]+ [\d.]+ \S+\s+){2}")
_JSON_START = re.compile(r'\{\s*["}]|\[\s*[\[{\]]')
_SNIFFED = 2000


def read_transcript(path: StrPath, kind: str | None = None) -> tuple[Transcript, str]:
    """The words in file order, and the format: as given, else by the file's suffix, else by its content."""
    content, recording = read_bytes(path), "stdin" if path == STANDARD_STREAM else Path(path).stem
    kind = kind or _BY_SUFFIX.get(Path(path).suffix.lower())
    if kind == "textgrid" or (kind is None and b"ooTextFile" in content[:100].replace(b"\0", b"")):
        return parse_textgrid(content, path, recording)[0], "textgrid"
    text = decode(content, path)
    del content
    if "\0" in text:
        raise InputError("not text: it holds NUL bytes", "Save the file as UTF-8.", path=path)
    kind = kind or _sniff(text[:_SNIFFED].lstrip())
    if kind == "ctm":
        return parse_ctm(text, path), kind
    parse = {"json": parse_recogniser_json, "srt": parse_subtitles, "vtt": parse_subtitles, "text": parse_plain}[kind]
    return parse(text, path, recording), kind


def _sniff(start: str) -> str:
    if start.startswith("WEBVTT") or any(TIMING.match(line) for line in start.splitlines()[:3]):
        return "srt"
    return "json" if _JSON_START.match(start) else "ctm" if _CTM_START.match(start) else "text"
