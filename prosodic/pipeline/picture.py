"""Segments a recording and draws part of it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.pipeline.plot import plot_speech
from prosodic.pipeline.segmenter import Segmenter
from prosodic.pipeline.speech import Speech

_DEFAULT_SECONDS = 15.0
_MARGIN = 0.2


def draw(speech: Speech, segmenter: Segmenter, start: float | None, end: float | None, path: Path) -> None:
    if len(speech.words.recordings) != 1 or np.isnan(speech.words.start).all():
        raise InputError("a plot needs the timed words of one recording", "Give one, with times or with --audio.")
    result = segmenter.segment_speech(speech)
    words = replace(result.transcript.with_estimated_times(), word=result.text)
    start = max(words.start.min() - _MARGIN, 0) if start is None else start
    end = min(words.end.max() + _MARGIN, start + _DEFAULT_SECONDS) if end is None else end
    plot_speech(
        words, result.probability, result.sentence_end, speech.frames if speech.audio else None, (start, end), path
    )
