"""`prosodic stream`'s input: our own JSON lines, or what Vosk and sherpa-onnx print."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

from prosodic.core.errors import InputError
from prosodic.formats.recognisers.reader import read_objects
from prosodic.pipeline.stream import Event, Stream

_LONGEST_MESSAGE = 1 << 22  # bytes
_REMEDY = 'Write {"word": "so", "start": 1.2, "end": 1.4} or {"time": 2.0}.'


def messages(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its first line. Vosk prints one over several lines, from a lone `{` to a lone `}`."""
    first, gathered, size = 0, list[bytes](), 0
    for number, line in enumerate(lines, 1):
        if gathered and (line.startswith(b"{") or size > _LONGEST_MESSAGE):  # the one before was cut short
            yield first, b"".join(gathered)
            gathered = []
        if gathered or line.strip() == b"{":
            first, size = (first, size + len(line)) if gathered else (number, 0)
            gathered.append(line)
            if line.rstrip() == b"}":
                yield first, b"".join(gathered)
                gathered = []
        elif line.strip():
            yield number, line
    if gathered:
        yield first, b"".join(gathered)


def answer(stream: Stream, message: bytes) -> list[Event]:
    try:
        found = json.loads(message.decode("utf-8-sig"))
        json.dumps(found, ensure_ascii=False).encode()  # a lone surrogate fails here
    except (ValueError, RecursionError) as error:
        raise InputError(f"invalid JSON ({getattr(error, 'msg', 'not UTF-8 text')})", _REMEDY) from None
    if not isinstance(found, dict):
        raise InputError("not a JSON object", _REMEDY)
    if "word" in found:
        return stream.push(
            found["word"], _seconds(found.get("start")), _seconds(found.get("end")), found.get("speaker")
        )
    if "time" in found:
        return stream.advance(_seconds(found["time"]))
    if "partial" in found or found.get("is_final") is False:
        return []
    words = read_objects(found, "")
    events = [
        event
        for word in zip(words.word, words.start, words.end, words.speaker, strict=True)
        for event in stream.push(*word)
    ]
    return events + stream.end_of_utterance()


def _seconds(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) else value
    except ValueError:
        return math.nan
