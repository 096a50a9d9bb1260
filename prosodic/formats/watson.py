"""IBM Watson's streaming output: concatenated JSON objects, of which the final results count."""

from dataclasses import replace

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, parse_json_values, read_text
from prosodic.core.matching import match_words
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import utterance_id
from prosodic.formats.nbest import Entry
from prosodic.formats.times import parse_seconds


def read_watson(path: StrPath, recording: str, speaker: str) -> tuple[Transcript, list[Entry]]:
    """The words, and each result's alternatives. Those come with no scores, so a place in the list costs 1."""
    results, entries, utterance = [], [], utterance_id((recording, speaker))
    for message in parse_json_values(read_text(path), path):
        try:
            finals = [result["alternatives"] for result in message.get("results", []) if result["final"]]
            stamps = [[(str(word), start, end) for word, start, end in first["timestamps"]] for first, *_ in finals]
            texts = [[other["transcript"].split() for other in others] for _, *others in finals]
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError("not Watson output", "Ask the service for timestamps.", path=path) from None
        for timed, others in zip(stamps, texts, strict=True):
            if not timed:
                continue
            words, *edges = zip(*timed, strict=True)
            start, end = ([parse_seconds(time, path) for time in times] for times in edges)
            results.append(best := Transcript.of(words, start, end, speaker, recording))
            segment, span = f"{utterance}_{len(results):06d}", (start[0], end[-1])
            for rank, hypothesis in enumerate([best, *(_timed_like(text, best) for text in others)], 1):
                entries.append(Entry(utterance, segment, span, rank, rank - 1, 0, hypothesis))
    return Transcript.concatenate(results), entries


def _timed_like(text: list[str], best: Transcript) -> Transcript:
    """Only the first alternative has times. A word of another takes those of the word in its place, if there is one."""
    words = Transcript.of(text)
    partner = match_words(words.tokens, best.tokens)[0]
    start, end = (np.where(partner >= 0, times[partner], np.nan) for times in (best.start, best.end))
    return replace(words, start=start, end=end)
