"""Stretches of text with one start and end, such as cues, segments and intervals, and the words in them."""

import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np

from prosodic.core.arrays import Strings
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.languages.other import UNSPACED, phrases

MAX_WORDS = 10_000_000
# French sets some marks off with a space that must not break; so do large numbers.
_WORD = re.compile(r"(?:\S|(?<=«)[\u00a0\u202f]|(?<=\S)[\u00a0\u202f](?=[?!:;»%])|(?<=\d)[\u00a0\u202f](?=\d))+")
_INVISIBLE = str.maketrans("", "", "\ufeff")


class Span(NamedTuple):
    text: str
    start: float = math.nan
    end: float = math.nan
    speaker: str = ""


def refuse_too_many(words: int, path: StrPath | None) -> None:
    if words > MAX_WORDS:
        remedy = "Split it by recording, and give a folder as the output."
        raise InputError(f"more than the limit of {MAX_WORDS:,} words", remedy, path=path)


def refuse_long_text(text: str, path: StrPath) -> None:
    """Counts without building the words, so that the refusal takes no memory."""
    if len(text) > 2 * MAX_WORDS and sum(map(text.count, " \n\t\r")) >= MAX_WORDS:
        refuse_too_many(sum(1 for _ in islice(re.finditer(r"\S+", text), MAX_WORDS + 1)), path)


def _runs(text: str) -> list[str]:
    return text.split() if text.isascii() else _WORD.findall(text.translate(_INVISIBLE))


def split_words(text: str) -> list[str]:
    """What a reader would call words. A script without spaces is cut into short phrases."""
    if text.isascii() or not UNSPACED.search(text):
        return _runs(text)
    return [phrase for run in _runs(text) for phrase in _phrases(run)]


def _phrases(run: str) -> list[str]:
    return list(phrases(run)) if UNSPACED.search(run) else [run]


def _spacing(text: str) -> list[str]:
    """Whether a space stands before each word. The first word's is not in the text."""
    spaces = [space for run in _runs(text) for space in (YES, *[NO] * (len(_phrases(run)) - 1))]
    return [UNLABELLED, *spaces[1:]][: len(spaces)]


def words_of_spans(
    spans: Iterable[Span],
    recording: str | Sequence[str],
    confidence: Sequence[float] | None = None,
    on_all: Mapping[str, Sequence[str]] | None = None,
    on_last: Mapping[str, Sequence[str]] | None = None,
) -> Transcript:
    """Only the first word of a span has a start, and only its last an end. A span that ends too early has neither.

    The other arguments have an entry a span. `on_all` are labels for all its words, and `on_last` for its last.
    """
    given = list(spans)
    texts = [span.text for span in given]
    words: list[str] = []
    counts = np.empty(len(given), dtype=np.int64)
    for place, own in enumerate(map(split_words, texts)):
        words += map(sys.intern, own)
        counts[place] = len(own)
    filled, lasts = counts > 0, np.cumsum(counts) - 1

    def repeated(values: Iterable[Any]) -> Strings:
        return np.repeat(np.fromiter(values, dtype=object, count=len(given)), counts)

    edges = np.array([[span.start for span in given], [span.end for span in given]], dtype=np.float64)
    edges[:, edges[1] < edges[0]] = np.nan
    start, end = np.full((2, len(words)), np.nan)
    start[(lasts - counts + 1)[filled]], end[lasts[filled]] = edges[0, filled], edges[1, filled]

    labels = {name: repeated(values) for name, values in (on_all or {}).items() if set(values) - {UNLABELLED}}
    for name, values in (on_last or {}).items():
        labels[name] = np.full(len(words), UNLABELLED, dtype=object)
        labels[name][lasts[filled]] = np.array(values, dtype=object)[filled]
    if any(UNSPACED.search(word) for word in set(words) if not word.isascii()):
        labels[notes.SPACE_BEFORE] = np.array(list(chain.from_iterable(map(_spacing, texts))), dtype=object)
    scores = None if confidence is None else np.repeat(np.array(confidence, dtype=np.float32), counts)
    recordings = repeated([recording] * len(given) if isinstance(recording, str) else recording)
    speakers = repeated(span.speaker for span in given)
    rated = scores if scores is not None and not np.isnan(scores).all() else None
    return Transcript(np.array(words, dtype=object), start, end, speakers, recordings, labels, rated)
