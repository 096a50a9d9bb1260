"""JSON from Whisper and its relatives, WhisperX, Vosk, and `prosodic segment` itself."""

from collections.abc import Iterator
from typing import Any

from prosodic.errors import InputError
from prosodic.files import StrPath, parse_json_values
from prosodic.formats.spans import Span, words_of_spans
from prosodic.formats.times import check_times, parse_seconds
from prosodic.labels import NO, YES
from prosodic.transcript import Transcript

Word = dict[str, Any]
_DEEPEST = 8


def parse_recogniser_json(text: str, path: StrPath, recording: str) -> Transcript:
    try:
        words = [word for value in parse_json_values(text, path) for word in _words(value, path)]
        spellings = [word["word"].strip().encode().decode() for word in words]  # a lone surrogate fails here
    except (AttributeError, LookupError, TypeError, UnicodeError):
        remedy = "Give the JSON of Whisper, WhisperX or Vosk, or convert the words to CTM."
        raise InputError("this JSON holds no words in a known form", remedy, path=path) from None
    start, end = ([parse_seconds(word.get(key), path) for word in words] for key in ("start", "end"))
    recordings = [str(word.get("recording") or recording) for word in words]
    own_output = words and all("sentence_end" in word for word in words)
    labels = {"sentence": [YES if word["sentence_end"] else NO for word in words]} if own_output else {}
    transcript = Transcript.of(spellings, start, end, _speakers(words, recordings), recordings, labels)
    check_times(transcript, path)
    return transcript


def _speakers(words: list[Word], recordings: list[str]) -> list[str]:
    """A word with no speaker goes with the word before it, or at the start with the first that has one."""
    named = ["" if word.get("speaker") is None else str(word["speaker"]) for word in words]
    current = {recording: name for recording, name in zip(recordings[::-1], named[::-1], strict=True) if name}
    for row, recording in enumerate(recordings):
        current[recording] = named[row] = named[row] or current.get(recording, "")
    return named


def _words(value: Any, path: StrPath, depth: int = 0) -> Iterator[Word]:
    if depth > _DEEPEST or not isinstance(value, list | dict):
        raise TypeError
    if isinstance(value, list):
        for item in value:
            yield from _words(item, path, depth + 1)
    elif "word" in value:
        yield value
    elif "partial" in value:  # Vosk repeats these words in its next result
        return
    elif value.get("words"):
        for word in _words(value["words"], path, depth + 1):
            yield word if word.get("speaker") is not None else word | {"speaker": value.get("speaker")}
    elif key := next((key for key in ("segments", "word_segments", "result", "chunks") if value.get(key)), None):
        yield from _words(value[key], path, depth + 1)
    elif value.get("alternatives"):
        yield from _words(value["alternatives"][0], path, depth + 1)
    elif "text" in value:
        times = value.get("timestamp") or (value.get("start"), value.get("end"))
        spread = words_of_spans([Span(value["text"], parse_seconds(times[0], path), parse_seconds(times[1], path))], "")
        for word, *edges in zip(spread.word, spread.start.tolist(), spread.end.tolist(), strict=True):
            start, end = (edge if edge >= 0 else None for edge in edges)
            yield {"word": word, "start": start, "end": end, "speaker": value.get("speaker")}
    elif not any(value.get(key) == [] for key in ("words", "segments", "result")):
        raise TypeError
