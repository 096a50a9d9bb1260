"""Any object of a recogniser's JSON as one kind of record. It is made while parsing, which saves most of the memory."""

import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from prosodic.formats.recognisers import keys
from prosodic.formats.times import CLOCK, clock_seconds

_ISO_DURATION = re.compile(r"PT(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?")
PIECE, PARTIAL = "piece", "partial"


class Entry(NamedTuple):
    """A word, a piece of one or a segment; or, with `parts`, something that holds those."""

    text: str | None = None
    start: float = math.nan
    end: float = math.nan
    speaker: str | None = None
    channel: str | None = None
    confidence: float = math.nan
    kind: Any = None
    language: str | None = None
    recording: str | None = None
    ours: tuple[Any, Any] | None = None  # `sentence_end` and `text`, in our own output
    parts: Sequence[Any] = ()
    turns: Sequence["Entry"] = ()
    size: int = 0  # how many entries with text it is or holds


_NESTED = (list, dict, Entry)


class _Plan(NamedTuple):
    """Where objects with the same keys have each field."""

    values: Callable[[Mapping[Any, Any]], tuple[Any, ...]]
    units: tuple[float, float, float]
    texts: tuple[str, ...]
    speakers: tuple[str, ...]
    parts: tuple[tuple[str, str], ...]  # our spelling of each key, and the object's
    spelled: dict[str, str]
    holders: tuple[str, ...]  # the keys whose values may hold other entries
    is_known: bool


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


@lru_cache(1024)
def _plan(names: tuple[str, ...]) -> _Plan:
    own = {_folded(str(name)): name for name in names}

    def present(wanted: Iterable[str]) -> dict[str, str]:
        return {name: own[_folded(name)] for name in wanted if _folded(name) in own}

    def unit(units: dict[str, float]) -> float:
        name, spelling = next(iter(present(units).items()), ("", ""))
        return keys.TICK if spelling in keys.IN_TICKS else units.get(name, 1.0)

    fields = (
        keys.START,
        keys.END,
        keys.DURATION,
        keys.CHANNEL,
        keys.CONFIDENCE,
        keys.KIND,
        keys.LANGUAGE,
        keys.RECORDING,
    )
    firsts = [next(iter(present(wanted).values()), None) for wanted in (*fields, keys.FINAL, ["sentence_end"])]
    texts = (*present(keys.TEXT).values(), *(["name"] if keys.NAME_AS_TEXT.issubset(names) else []))
    speakers, parts = tuple(present(keys.SPEAKER).values()), present(keys.PARTS)
    is_known = bool(texts or speakers or parts or present([*keys.LANGUAGE, *keys.TURNS, "timestamps"]))
    units = unit(keys.START), unit(keys.END), unit(keys.DURATION)
    spelled = present([*keys.TURNS, *keys.ABOUT, "timestamps", "logprob"])
    holders = *parts.values(), *spelled.values()
    return _Plan(itemgetter(*firsts), units, texts, speakers, tuple(parts.items()), spelled, holders, is_known)


def entry_of(found: dict[Any, Any]) -> Entry | dict[Any, Any]:
    """The object's values have been through here already. An object that says nothing of speech stays as it is."""
    plan = _plan(tuple(found))
    if not plan.is_known:
        return found
    found[None] = None  # what a missing key selects
    start, end, duration, channel, confidence, kind, language, recording, final, sentence_end = plan.values(found)
    if type(start) is not float or type(end) is not float or plan.units[0] != 1:
        start, end = _edges(start, end, duration, plan.units)
    kind = keys.MARKS[0] if plan.texts == ("name",) else kind  # this form has no kinds, and its marks stand alone
    text = speaker = None
    for key in plan.texts:  # plain loops, since this runs for every word
        if type(found[key]) is str:
            text = sys.intern(found[key])
            break
    for key in plan.speakers:
        speaker = speaker or _name(found[key])
    if sentence_end is not None:  # in our own output, `probability` is something else
        confidence = found.get("confidence")
    if type(confidence) is not float:
        confidence = _number(confidence)
    is_partial = (final is False and text != "" and not plan.speakers) or kind in keys.PARTIAL_KINDS
    entry = Entry(
        text,
        start,
        end,
        speaker,
        None if channel is None else _name(channel[0] if type(channel) is list and channel else channel),
        math.exp(min(confidence, 0)) if "logprob" in plan.spelled else confidence,
        PARTIAL if is_partial else _word(kind),
        None if language is None else _word(language),
        None if recording is None else _recording(found, recording),
        None if sentence_end is None else (sentence_end, _word(found.get("text"))),
        (),
        (),
        bool(text and not text.isspace()),
    )
    for key in plan.holders:
        if type(found[key]) in _NESTED:
            return _with_parts(entry, found, plan)
    return entry


def _word(value: Any) -> str | None:
    return sys.intern(value) if type(value) is str else None


def _recording(found: dict[Any, Any], value: Any) -> str:
    return sys.intern(str(value) if "recording" in found else PurePosixPath(str(value)).stem)


def _name(value: Any) -> str | None:
    if type(value) is dict:
        value = value.get("display_name") or value.get("name") or value.get("id")
    return sys.intern(str(value)) if type(value) in (str, int) and value not in ("", *keys.NO_SPEAKER) else None


def _number(value: Any) -> float:
    try:
        return math.nan if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _edges(start: Any, end: Any, duration: Any, units: tuple[float, float, float]) -> tuple[float, float]:
    if type(start) is list and len(start) == 2:
        return _seconds(start[0], units[0]), _seconds(start[1], units[0])
    if type(start) is dict and "from" in start:
        return _seconds(start["from"], units[0]), _seconds(start.get("to"), units[0])
    first = _seconds(start, units[0])
    return first, round(first + _seconds(duration, units[2]), 6) if end is None else _seconds(end, units[1])


def _seconds(value: Any, unit: float) -> float:
    """From a number, "1.3s", "PT1.3S", "00:00:01,300", or Google's seconds and nanos. Anything else is unknown."""
    if type(value) is dict:
        return _number(value.get("seconds", 0)) + _number(value.get("nanos", 0)) / 1e9
    if type(value) is str and not value.replace(".", "", 1).isdecimal():
        if iso := _ISO_DURATION.fullmatch(value):
            return sum(_number(part or 0) * size for part, size in zip(iso.groups(), (3600, 60, 1), strict=True))
        return clock_seconds(value) if re.fullmatch(CLOCK, value) else _number(value.removesuffix("s"))
    return _number(value) if unit == 1 else round(_number(value) * unit, 6)


def entries_in(value: Any) -> list[Entry]:
    """Directly in a value, or in the lists that it is made of."""
    if type(value) is Entry:
        return [value]
    return [entry for item in value for entry in entries_in(item)] if type(value) is list else []


def _with_parts(entry: Entry, found: dict[Any, Any], plan: _Plan) -> Entry:
    best: list[Any] = _timed_tokens(found, entry) if "timestamps" in plan.spelled else []
    size, key = len(best), ""
    for name, spelling in plan.parts:
        if type(value := found[spelling]) in _NESTED:
            parts = _parts(name, value, entry)
            if (held := sum(part.size for part in entries_in(parts))) > size:
                best, size, key = parts, held, name
    turns = [
        turn
        for name in keys.TURNS
        if name in plan.spelled and name != key
        for turn in _turns(name, found[plan.spelled[name]])
    ]
    about = [told for name in keys.ABOUT if name in plan.spelled for told in entries_in(found[plan.spelled[name]])[:1]]
    language = entry.language or next((told.language for told in about if told.language), None)
    only = best[0] if len(best) == 1 and type(best[0]) is Entry else None
    if key in keys.RIVALS and only and not only.parts and math.isnan(only.start):  # a word, with its times outside
        fields = only.speaker or entry.speaker, entry.channel, only.confidence, entry.kind, only.language or language
        return Entry(only.text, entry.start, entry.end, *fields, size=size)
    if found.get("evidence") and "audio" in found["evidence"]:
        entry = entry._replace(kind="heard")
    return entry._replace(language=language, parts=best, turns=turns, size=size or entry.size)


def _parts(name: str, value: Any, holder: Entry) -> list[Any]:
    if type(value) is dict:  # Google's batches, by the address of each file
        named = ((PurePosixPath(key).stem, part) for key, part in value.items() if type(part) is Entry)
        return [part._replace(recording=recording) for recording, part in named]
    parts = value if type(value) is list else [value]
    if name in keys.RIVALS:
        return parts[:1]
    if name == "channels":
        return [part._replace(channel=part.channel or str(number)) for number, part in enumerate(entries_in(parts))]
    if name == "segs":  # times count from the caption's start, and its first word has none
        offsets = (
            (part, 0 if math.isnan(part.start) and not place else part.start)
            for place, part in enumerate(entries_in(parts))
        )
        return [part._replace(start=round(holder.start + offset, 6), kind=PIECE) for part, offset in offsets]
    if name == "tokens":  # whisper.cpp's own marks, such as [_BEG_]
        return [
            part._replace(kind=PIECE) for part in entries_in(parts) if not (part.text or "").startswith(("[_", "<|"))
        ]
    return parts


def _timed_tokens(found: dict[Any, Any], holder: Entry) -> list[Entry]:
    """Parallel lists in place of objects: IBM's words, and sherpa-onnx's pieces."""
    stamps, tokens = found.get("timestamps"), found.get("tokens")
    if type(stamps) is not list:
        return []
    if type(tokens) is list and len(tokens) == len(stamps):
        starts = [round(_number(stamp) + _number(found.get("start_time", 0)), 6) for stamp in stamps]
        lengths = found.get("durations") or [None] * len(starts)
        pieces = zip(tokens, starts, lengths, strict=False)
        return [
            Entry(str(t).replace("▁", " "), at, round(at + _number(n), 6), kind=PIECE, size=1) for t, at, n in pieces
        ]
    scores = [_number(pair[1]) for pair in found.get("word_confidence") or ()] or [math.nan] * len(stamps)
    timed = zip(stamps, scores, strict=True)
    return [Entry(str(w), _number(start), _number(end), confidence=score, size=1) for (w, start, end), score in timed]


def _turns(name: str, value: Any) -> list[Entry]:
    """Amazon's are one level down. In the old form of Speechmatics, a turn's text is its speaker."""
    found = [turn for entry in entries_in(value) for turn in (entry, *entry.turns) if turn.start <= turn.end]
    return [
        Entry(None, turn.start, turn.end, turn.speaker or _name(name == "speakers" and turn.text)) for turn in found
    ]
