"""The words of any recogniser's JSON, from its text or from the objects that a library returns."""

import dataclasses
import datetime
import gc
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, parse_json_values
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.recognisers import keys
from prosodic.formats.recognisers.entries import PARTIAL, Entry, entries_in, entry_of
from prosodic.formats.recognisers.spelling import joined_pieces, respelled
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import in_seconds
from prosodic.languages.marks import is_closing

_DEEPEST = 32
_INHERITED = ("speaker", "channel", "language", "recording")
_NOT_SPEECH = frozenset(
    {"partial", "partial_result", "systeminfo", "evidence", "recordings", *keys.LANGUAGE, *keys.KIND, *keys.CHANNEL}
)


def read_json_text(text: str, path: StrPath, recording: str) -> Transcript:
    return _read(lambda hook: list(parse_json_values(text, path, hook)), path, recording)


def read_objects(value: Any, recording: str) -> Transcript:
    """A dict, a list or generator of them, or the same as dataclasses, named tuples or pydantic models."""
    try:
        plain = _plain(value)
    except TypeError as error:
        raise InputError(
            f"cannot read words from {error}", "Give a path, a Transcript or a recogniser's result."
        ) from None
    return _read(lambda hook: [_hooked(plain, hook)], None, recording)


def _plain(value: Any, depth: int = 0) -> Any:
    if value is None or type(value) in (str, int, float, bool):
        return value
    if depth > _DEEPEST:
        raise TypeError("objects that are nested so deeply")
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if hasattr(value, "tolist"):  # numpy's and torch's numbers
        return value.tolist()
    if isinstance(value, str):  # an SDK's enumeration
        return str.__str__(value)
    if (fields := _fields(value)) is not None:
        return {str(key): _plain(item, depth + 1) for key, item in fields.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return [_plain(item, depth + 1) for item in value]
    if depth == 0:
        raise TypeError(f"a {type(value).__name__}")
    return None


def _fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    for method in ("model_dump", "_asdict"):
        if hasattr(value, method):
            return dict(getattr(value, method)())
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "__dict__") and not isinstance(value, Iterable):
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    return None


def _hooked(value: Any, hook: Callable[[Any], Any] | None) -> Any:
    if hook is None or type(value) not in (dict, list):
        return value
    if type(value) is list:
        return [_hooked(item, hook) for item in value]
    return hook({key: _hooked(item, hook) for key, item in value.items()})


@contextmanager
def _no_collection() -> Iterator[None]:
    """Entries form no cycles, and looking for some among millions takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_no_collection()
def _read(
    parse: Callable[[Callable[[Any], Any] | None], list[Any]], path: StrPath | None, recording: str
) -> Transcript:
    unknown = InputError("this JSON holds no words in a known form", "See docs/formats.md for the forms.", path=path)
    try:
        values = parse(entry_of)
        top = Entry(parts=_finals(values))
        leaves = list(_leaves(top))
        spaces_part_words = 3 * sum(text[:1] == " " for text in leaves) > len(leaves) + 1
        words = _words(top, spaces_part_words)
        heard = any(entry.kind == "heard" for entry in entries_in(values))
        known = bool(entries_in(values)) or values in ([], [[]])
        del values, top, leaves
        if not words and (not known or any(map(_holds_text, parse(None)))):
            raise unknown
        transcript = _transcript(words, recording, heard)
        json.dumps([*{*transcript.word, *transcript.speaker, *transcript.recording}], ensure_ascii=False).encode()
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, RecursionError):  # a lone surrogate too
        raise unknown from None
    return transcript


def _finals(values: list[Any]) -> list[Any]:
    """A stream's last result may never have been made final."""
    entries = entries_in(values)
    if entries and entries[-1].kind == PARTIAL and entries[-1].parts:
        return [*entries[:-1], entries[-1]._replace(kind=None)]
    return values


def _leaves(entry: Entry) -> Iterator[str]:
    for part in entries_in(entry.parts):
        if part.parts:
            yield from _leaves(part)
        elif part.size:
            yield part.text or ""


def _holds_text(value: Any, listed: bool = False) -> bool:
    """Whether there is a string that may be speech: prose, or anything in a list."""
    if type(value) is dict:
        return any(_holds_text(item, listed) for key, item in value.items() if key not in _NOT_SPEECH)
    if type(value) is list:
        return any(_holds_text(item, True) for item in value)
    return type(value) is str and (value.strip().count(" ") > 1 or (listed and any(map(str.isalpha, value))))


def _words(entry: Entry, spaces_part_words: bool) -> list[Entry]:
    """Every word or segment below an entry, with what they inherit from it."""
    if any(type(part) is dict and _holds_text(part) for part in entry.parts):
        raise TypeError
    parts = [part for part in entries_in(entry.parts) if part.kind != PARTIAL]
    groups: list[list[Entry]] = []
    for nested, alike in groupby(parts, key=lambda part: bool(part.parts)):
        run = list(alike)
        groups += (
            [_words(part, spaces_part_words) for part in run] if nested else [joined_pieces(run, spaces_part_words)]
        )
    words = [word for group in _without_repeats(list(filter(None, groups))) for word in group]
    if not words:
        return []
    words = respelled(words, entry.text) if entry.text and words[0].ours is None else words
    if turns := [*entry.turns, *(turn for part in parts if not part.size for turn in part.turns)]:
        words = _with_turns(words, turns)
    if math.isnan(words[0].start):
        words[0] = words[0]._replace(start=entry.start)
    last = words[-1]
    if math.isnan(last.end) and (math.isnan(last.start) or " " in (last.text or "").strip() or len(words) == 1):
        words[-1] = last._replace(end=entry.end)
    beside = next((part.language for part in parts if not part.size and part.language), None)  # faster-whisper's info
    entry = entry._replace(language=entry.language or beside)
    given = {name: value for name in _INHERITED if (value := getattr(entry, name))}
    for name, value in given.items():
        place = Entry._fields.index(name)
        words = [word if word[place] else Entry._make((*word[:place], value, *word[place + 1 :])) for word in words]
    return words


def _without_repeats(groups: list[list[Entry]]) -> list[list[Entry]]:
    """When Google diarises, a later result repeats all the words of its channel, with their speakers."""
    opening: dict[str | None, tuple[Any, ...]] = {}
    latest: dict[str | None, int] = {}
    for index, group in enumerate(groups):
        first = group[0]
        mark = first.text, first.end, first.recording
        if (
            opening.setdefault(first.channel, mark) is not mark
            and opening[first.channel] == mark
            and first.speaker
            and first.end > 0
        ):
            latest[first.channel] = index if len(group) >= len(groups[0]) else 0
    return [group for index, group in enumerate(groups) if index >= latest.get(group[0].channel, 0)]


def _with_turns(words: list[Entry], turns: list[Entry]) -> list[Entry]:
    """A word without a speaker gets that of the last turn to begin before its middle."""
    named = sorted((turn for turn in turns if turn.speaker), key=lambda turn: turn.start)
    if not named or any(word.speaker for word in words):
        return words
    middles = [word.start if math.isnan(word.end) else (word.start + word.end) / 2 for word in words]
    places = (np.searchsorted([turn.start for turn in named], middles, side="right") - 1).clip(0).tolist()
    chosen = zip(words, middles, places, strict=True)
    return [
        word if math.isnan(middle) else word._replace(speaker=named[place].speaker) for word, middle, place in chosen
    ]


def _speakers(words: list[Entry], recordings: list[str]) -> list[str]:
    """A word with no speaker goes with the word before it. Channels stand in for speakers, or tell them apart."""
    channels = defaultdict(set)
    for speaker, channel in {(word.speaker, word.channel) for word in words if word.channel}:
        channels[speaker].add(channel)
    several = len(set().union(*channels.values())) > 1
    named = [word.speaker or "" for word in words]
    if several:
        for row, word in enumerate(words):
            if word.channel and (word.speaker is None or len(channels[word.speaker]) > 1):
                named[row] = "-".join(filter(None, (word.channel, word.speaker)))
    if any(named) and not all(named) and words[0].ours is None:
        current = {recording: name for recording, name in zip(recordings[::-1], named[::-1], strict=True) if name}
        for row, recording in enumerate(recordings):
            current[recording] = named[row] = named[row] or current.get(recording, "")
    return named


def _transcript(words: list[Entry], recording: str, heard: bool) -> Transcript:
    recordings = [word.recording or recording for word in words]
    texts = [word.text or "" for word in words]
    on_all, on_last = {notes.LANGUAGE: [word.language or UNLABELLED for word in words]}, {}
    if own := [word.ours for word in words if word.ours]:
        if len(own) != len(words):
            raise TypeError
        on_last = {"sentence": [YES if ends else NO for ends, _ in own]}
        on_last[notes.WRITTEN] = [written or "" for _, written in own]
        if heard:  # without the audio we could only do worse, so its decisions stand
            texts = [written or text for text, (_, written) in zip(texts, own, strict=True)]
            on_all[notes.FINISHED] = [YES] * len(words)
    if any(map(is_closing, set(texts))):  # a list of words has no spacing of its own to keep
        on_last[notes.SPACE_BEFORE] = [NO if text in (",", ".") else UNLABELLED for text in texts]
    spans = list(map(Span, texts, (w.start for w in words), (w.end for w in words), _speakers(words, recordings)))
    confidence = [word.confidence for word in words]
    words.clear()
    return words_of_spans(spans if own else in_seconds(spans), recordings, confidence, on_all, on_last)
