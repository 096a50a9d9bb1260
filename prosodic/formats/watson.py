"""IBM Watson's streaming output: concatenated JSON objects, of which the final results count."""

import json
import re

from prosodic.errors import InputError
from prosodic.files import StrPath, json_errors, read_text
from prosodic.formats.times import parse_seconds
from prosodic.transcript import Transcript

_SPACE = re.compile(r"\s*")


def read_watson(path: StrPath, recording: str, speaker: str) -> Transcript:
    text, decoder, place = read_text(path).strip(), json.JSONDecoder(), 0
    words, starts, ends = [], [], []
    while place < len(text):
        with json_errors(path):
            message, place = decoder.raw_decode(text, place)
        place += len(_SPACE.findall(text, place, place + 1000)[0])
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
