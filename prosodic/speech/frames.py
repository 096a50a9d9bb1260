"""Pitch and energy frames of one speaker. Row i describes the instant i / FRAME_RATE seconds."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.speech.audio import BLOCK_SECONDS, Audio, AudioSource, open_audio
from prosodic.speech.octaves import OctaveModel, f0_histogram
from prosodic.speech.pitch import FRAME_RATE, FrameSettings, track
from prosodic.speech.stylise import stylise

__all__ = ["FRAME_NAMES", "FRAME_RATE", "FrameSettings", "compute_frames", "frames_from_kaldi_pitch", "stream_frames"]

# Pitch is in Hz and `slope` in semitones a second; `rms` is relative to full scale.
FRAME_NAMES = ("f0_raw", "f0", "f0_stylised", "slope", "baseline", "rms")

_DEFAULTS = FrameSettings()
_TRACK_BLOCK = BLOCK_SECONDS * FRAME_RATE
_OUTPUT_BLOCK = 20 * _TRACK_BLOCK
_REACH = FRAME_RATE // 2  # frames tracked on each side of a word
_KALDI_VOICED_NCCF = 0.7


def compute_frames(source: AudioSource, spans: Array | None = None, settings: FrameSettings = _DEFAULTS) -> Table:
    """All of `stream_frames`, in memory."""
    with stream_frames(source, spans, settings) as (_, blocks):
        return Table(FRAME_NAMES, np.concatenate([np.empty((0, len(FRAME_NAMES)), dtype=np.float32), *blocks]))


@contextmanager
def stream_frames(
    source: AudioSource, spans: Array | None = None, settings: FrameSettings = _DEFAULTS
) -> Iterator[tuple[int, Iterator[Array]]]:
    """The number of rows, and the rows in float32 blocks. Memory does not grow with the audio.

    `spans` holds the start and end of the speaker's words. Only they fit the octave model, and audio far from them
    stays undefined. Without a timed word, the whole recording counts as the speaker's.
    """
    with tempfile.TemporaryFile() as spool:
        with open_audio(source) as audio:
            count = math.ceil(audio.duration * FRAME_RATE - 1e-6)
            audio.check_covers(np.empty(0) if spans is None else spans)
            words, histogram = _word_frames(spans, count), f0_histogram(np.empty(0))
            for first in range(0, count, _TRACK_BLOCK):
                last = min(first + _TRACK_BLOCK, count)
                raw = _track_block(audio, first, last, words, settings)
                histogram += f0_histogram(raw[_covered(words, first, last), 0])
                spool.write(raw.tobytes())
        model = OctaveModel.fit(histogram)
        spool.seek(0)
        pairs = iter(lambda: spool.read(_OUTPUT_BLOCK * 2 * np.float32().nbytes), b"")
        raws = (np.frombuffer(block, dtype=np.float32).reshape(-1, 2) for block in pairs)
        yield count, (_derive(raw[:, 0], raw[:, 1], model, settings) for raw in raws)


def frames_from_kaldi_pitch(matrix: Array, spans: Array | None = None, settings: FrameSettings = _DEFAULTS) -> Table:
    """Frames from the output of `compute-kaldi-pitch-feats` at its default 10 ms shift. Energy is undefined."""
    if matrix.ndim != 2 or matrix.shape[1] != 2 or (matrix[:, 1] <= 0).any():
        remedy = "Give the output of compute-kaldi-pitch-feats, before process-kaldi-pitch-feats."
        raise InputError("a Kaldi pitch matrix has two columns, NCCF and pitch in Hz", remedy)
    f0 = np.full(len(matrix) + 1, np.nan, dtype=np.float32)  # Kaldi's first frame is centred at 12.5 ms
    f0[1:] = np.where(matrix[:, 0] >= _KALDI_VOICED_NCCF, matrix[:, 1], np.nan)
    model = OctaveModel.fit(f0_histogram(f0[_covered(_word_frames(spans, len(f0)), 0, len(f0))]))
    return Table(FRAME_NAMES, _derive(f0, np.full_like(f0, np.nan), model, settings))


def _word_frames(spans: Array | None, count: int) -> Array:
    """Two rows, the first frames and the end frames of the timed words, each sorted."""
    timed = np.empty((0, 2)) if spans is None else spans[spans[:, 0] <= spans[:, 1]]
    return (
        np.sort(np.rint(timed.T * FRAME_RATE).astype(np.int64, order="C")) if len(timed) else np.array([[0], [count]])
    )


def _covered(words: Array, first: int, last: int, reach: int = 0) -> Array:
    """Which frames from `first` up to `last` lie within `reach` frames of a word."""
    frames = np.arange(first, last)
    return np.searchsorted(words[0], frames + reach, "right") > np.searchsorted(words[1], frames - reach, "right")


def _track_block(audio: Audio, first: int, last: int, words: Array, settings: FrameSettings) -> Array:
    raw = np.full((last - first, 2), np.nan, dtype=np.float32)
    near = _covered(words, first, last, _REACH)
    for low, high in np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2).tolist():
        raw[low:high, 0], raw[low:high, 1] = track(audio, first + low, first + high, settings)
    return raw


def _derive(f0_raw: Array, rms: Array, model: OctaveModel, settings: FrameSettings) -> Array:
    f0 = model.correct(f0_raw)
    semitones, slope = stylise(12 * np.log2(f0), settings.tolerance)
    columns = f0_raw, f0, np.exp2(semitones / 12), slope * FRAME_RATE, np.full_like(f0, model.baseline), rms
    return np.stack(columns, axis=1, dtype=np.float32)
