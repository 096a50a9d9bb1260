"""Speech/non-speech segmentation."""

import math
from collections.abc import Iterator

import numpy as np
from pocketsphinx import Vad

from prosodic.core.arrays import Array
from prosodic.speech.audio import BLOCK_SECONDS, Audio
from prosodic.speech.sphinx import SAMPLE_RATE, to_pcm

MAX_SEGMENT_SECONDS = 20
_STEP = 0.01
_MIN_SPEECH, _MARGIN, _QUIET_SPOT = 10, 20, 15  # in steps; pauses shorter than two margins are bridged


def speech_segments(audio: Audio, start: float, end: float) -> list[tuple[float, float]]:
    """The stretches between `start` and `end` that hold speech, in order."""
    speech, power = _detect(audio, start, end)
    edges = np.flatnonzero(np.diff(speech, prepend=False, append=False)).reshape(-1, 2)
    runs: list[list[int]] = []
    for first, last in edges[edges[:, 1] - edges[:, 0] >= _MIN_SPEECH].tolist():
        first, last = max(first - _MARGIN, 0), min(last + _MARGIN, len(speech))
        if runs and first <= runs[-1][1]:
            runs[-1][1] = last
        else:
            runs.append([first, last])
    pieces = (piece for first, last in runs for piece in _split_where_quiet(first, last, power))
    return [(round(start + first * _STEP, 2), round(start + last * _STEP, 2)) for first, last in pieces]


def _detect(audio: Audio, start: float, end: float) -> tuple[Array, Array]:
    """For each step, whether it is speech, and its power."""

    def blocks() -> Iterator[Array]:
        for offset in range(0, math.ceil(end - start), BLOCK_SECONDS):
            samples = audio.read(start + offset, min(start + offset + BLOCK_SECONDS, end), SAMPLE_RATE)
            yield samples[: len(samples) // width * width]

    vad, width = Vad(Vad.MEDIUM_STRICT, SAMPLE_RATE, _STEP), round(_STEP * SAMPLE_RATE)
    peak = max((np.abs(block).max(initial=0) for block in blocks()), default=0)
    speech, power = [np.zeros(0, dtype=bool)], [np.zeros(0, dtype=np.float32)]
    for block in blocks():
        pcm, size = to_pcm(block, peak), vad.frame_bytes
        speech.append(np.array([vad.is_speech(pcm[at : at + size]) for at in range(0, len(pcm), size)], dtype=bool))
        power.append(np.square(block).reshape(-1, width).mean(axis=1))
    return np.concatenate(speech), np.concatenate(power)


def _split_where_quiet(first: int, last: int, power: Array) -> Iterator[tuple[int, int]]:
    longest = round(MAX_SEGMENT_SECONDS / _STEP)
    while last - first > longest:
        low, high = first + longest // 4, min(first + longest, last - longest // 4)
        cut = low + int(np.convolve(power[low:high], np.ones(_QUIET_SPOT), "valid").argmin()) + _QUIET_SPOT // 2
        yield first, cut
        first = cut
    yield first, last
