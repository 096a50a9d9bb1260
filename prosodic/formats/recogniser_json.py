"""JSON from Whisper and its relatives, WhisperX, Vosk, and `prosodic segment` itself."""

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, parse_json_values
from prosodic.core.labels import NO, YES
from prosodic.core.transcript import Transcript
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import check_times, parse_column, parse_seconds

_DEEPEST = 8


class Word(NamedTuple):
    """What is kept of a word's object, in much less memory. Nothing is checked yet."""

    spelling: Any
    start: Any
    end: Any
    speaker: Any
    recording: Any = None
    sentence_end: Any = None


def _compact(value: dict[str, Any]) -> Word | dict[str, Any]:
    if "word" not in value:
        return value
    get = value.get
    speaker, recording = _shared(get("speaker")), _shared(get("recording"))
    return Word(_shared(get("word")), get("start"), get("end"), speaker, recording, get("sentence_end"))


def _shared(value: Any) -> Any:
    return sys.intern(value) if isinstance(value, str) else value


def parse_recogniser_json(text: str, path: StrPath, recording: str) -> Transcript:
    try:
        words = [word for value in parse_json_values(text, path, _compact) for word in _words(value, path)]
        spellings = [sys.intern(word.spelling.strip()) for word in words]
        recordings = [str(word.recording or recording) for word in words]
        speakers = _speakers(words, recordings)
        "".join({*spellings, *recordings, *speakers}).encode()  # a lone surrogate fails here
    except (AttributeError, LookupError, TypeError, UnicodeError):
        remedy = "Give the JSON of Whisper, WhisperX or Vosk, or convert the words to CTM."
        raise InputError("this JSON holds no words in a known form", remedy, path=path) from None
    start, end = parse_column([word.start for word in words], path), parse_column([word.end for word in words], path)
    own_output = words and all(word.sentence_end is not None for word in words)
    labels = {"sentence": [YES if word.sentence_end else NO for word in words]} if own_output else {}
    del words
    transcript = Transcript.of(spellings, start, end, speakers, recordings, labels)
    check_times(transcript, path)
    return transcript


def _speakers(words: list[Word], recordings: list[str]) -> list[str]:
    """A word with no speaker goes with the word before it, or at the start with the first that has one."""
    named = ["" if word.speaker is None else str(word.speaker) for word in words]
    current = {recording: name for recording, name in zip(recordings[::-1], named[::-1], strict=True) if name}
    for row, recording in enumerate(recordings):
        current[recording] = named[row] = named[row] or current.get(recording, "")
    return named


def _words(value: Any, path: StrPath, depth: int = 0) -> Iterator[Word]:
    if depth > _DEEPEST or not isinstance(value, Word | list | dict):
        raise TypeError
    if isinstance(value, Word):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from (item,) if isinstance(item, Word) else _words(item, path, depth + 1)
    elif "partial" in value:  # Vosk repeats these words in its next result
        return
    elif value.get("words"):
        speaker = value.get("speaker")
        for word in _words(value["words"], path, depth + 1):
            yield word._replace(speaker=speaker) if word.speaker is None and speaker is not None else word
    elif key := next((key for key in ("segments", "word_segments", "result", "chunks") if value.get(key)), None):
        yield from _words(value[key], path, depth + 1)
    elif value.get("alternatives"):
        yield from _words(value["alternatives"][0], path, depth + 1)
    elif "text" in value:
        times = value.get("timestamp") or (value.get("start"), value.get("end"))
        spread = words_of_spans([Span(value["text"], parse_seconds(times[0], path), parse_seconds(times[1], path))], "")
        for word, *edges in zip(spread.word, spread.start.tolist(), spread.end.tolist(), strict=True):
            start, end = (edge if edge >= 0 else None for edge in edges)
            yield Word(word, start, end, value.get("speaker"))
    elif not any(value.get(key) == [] for key in ("words", "segments", "result")):
        raise TypeError
