"""IBM Watson's streaming output: concatenated JSON objects, of which the final results count."""

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, parse_json_values, read_text
from prosodic.core.transcript import Transcript
from prosodic.formats.times import parse_seconds


def read_watson(path: StrPath, recording: str, speaker: str) -> Transcript:
    words, starts, ends = [], [], []
    for message in parse_json_values(read_text(path), path):
        try:
            finals = [result for result in message.get("results", []) if result["final"]]
            stamps = [(w, s, e) for result in finals for w, s, e in result["alternatives"][0]["timestamps"]]
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError("not Watson output", "Ask the service for timestamps.", path=path) from None
        for word, start, end in stamps:
            words.append(str(word))
            starts.append(parse_seconds(start, path))
            ends.append(parse_seconds(end, path))
    return Transcript.of(words, starts, ends, speaker, recording)
