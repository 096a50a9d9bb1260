"""Raw F0 and RMS energy of a stretch of audio."""

import sys
from dataclasses import dataclass
from functools import cache
from math import log2, log10
from types import ModuleType

import numpy as np
import soxr

from prosodic.core.arrays import Array
from prosodic.core.errors import InputError
from prosodic.speech.audio import Audio

FRAME_RATE = 100
METHODS = ("rapt", "swipe")
F0_LIMITS = (30, 1000)

_SAMPLE_RATE = 8000  # halves RAPT's cost, and makes telephone and studio energy comparable
_HOP = _SAMPLE_RATE // FRAME_RATE  # even: an odd length would change the result of the next RAPT call
_CONTEXT_FRAMES = 15  # on each side; also keeps the input longer than RAPT's minimum
_LOUD_RMS = 8000  # RAPT adds noise at a fixed level, so every input is brought to this one
_RAPT_LEAD = 0.007  # seconds from the start of RAPT's window to its middle
_ERB_STEP = 0.1  # between SWIPE's bands


@dataclass(frozen=True)
class FrameSettings:
    """F0 limits are in Hz. `tolerance` is the error in semitones, over a shortest piece, that earns a new piece."""

    method: str = "rapt"
    min_f0: float = 60.0
    max_f0: float = 450.0
    tolerance: float = 1.0

    def __post_init__(self) -> None:
        lowest, highest = F0_LIMITS
        if self.method not in METHODS:
            raise InputError(f"unknown pitch method {self.method!r}", f"Choose {' or '.join(METHODS)}.")
        if not lowest <= self.min_f0 <= self.max_f0 / 2 <= highest / 2:
            remedy = f"Give at least an octave between {lowest} and {highest} Hz."
            raise InputError(f"cannot track F0 from {self.min_f0:g} to {self.max_f0:g} Hz", remedy)
        if not 0 <= self.tolerance < np.inf:
            raise InputError(f"the stylisation tolerance is {self.tolerance:g}", "Give 0 or more semitones.")


def track(audio: Audio, first: int, last: int, settings: FrameSettings) -> tuple[Array, Array]:
    """F0 (NaN where unvoiced) and RMS over 20 ms, for the frames from `first` up to `last`."""
    start, end = (first - _CONTEXT_FRAMES) / FRAME_RATE, (last + _CONTEXT_FRAMES) / FRAME_RATE
    samples = audio.read(start, end, _SAMPLE_RATE)
    wanted = slice(_CONTEXT_FRAMES, _CONTEXT_FRAMES + last - first)
    rms = _rms(samples)[wanted]
    loud = max(np.percentile(rms, 99), rms.max() / 10)
    if loud == 0:
        return np.full_like(rms, np.nan), rms
    f0 = _f0(samples / np.float32(loud) * _LOUD_RMS, settings)[wanted].astype(np.float32)
    return np.where(f0 > 0, f0, np.nan), rms


def _rms(samples: Array) -> Array:
    """About each window's own mean, so that a DC offset is not energy."""
    hops = samples.reshape(-1, _HOP).astype(np.float64)
    sums, squares = hops.sum(axis=1), np.einsum("ij,ij->i", hops, hops)
    mean, power = ((moment + np.roll(moment, 1)) / (2 * _HOP) for moment in (sums, squares))
    return np.sqrt(np.maximum(power - mean**2, 0)).astype(np.float32)


def _f0(samples: Array, settings: FrameSettings) -> Array:
    limits = {"min": settings.min_f0, "max": settings.max_f0}
    if settings.method == "swipe":
        factor, stated_rate = _safe_swipe_rate(settings.min_f0, settings.max_f0)
        f0 = _pysptk().swipe(soxr.resample(samples.astype(np.float64), 1, factor), stated_rate, factor * _HOP, **limits)
        return f0 * factor * _SAMPLE_RATE / stated_rate
    return _pysptk().rapt(np.roll(samples, round(_RAPT_LEAD * _SAMPLE_RATE)), _SAMPLE_RATE, _HOP, **limits)


@cache
def _safe_swipe_rate(min_f0: float, max_f0: float) -> tuple[int, int]:
    """An upsampling factor, and a rate up to 1.2% above the true one to tell SWIPE.

    SPTK's SWIPE reads stray memory unless its top ERB band lies below the last bin of its shortest window.
    """

    def is_safe(rate: int) -> bool:
        window = 2 ** (round(log2(8 * rate / min_f0)) - round(log2(max_f0 / min_f0)))
        lowest, nyquist, last_bin = (
            21.4 * log10(1 + hz / 229) for hz in (min_f0 / 4, rate / 2, rate / 2 - rate / window)
        )
        return (nyquist - lowest) % _ERB_STEP > nyquist - last_bin

    rates = ((factor, factor * (_SAMPLE_RATE + more)) for factor in (1, 2, 4, 8) for more in range(100))
    return next((factor, rate) for factor, rate in rates if is_safe(rate))


@cache
def _pysptk() -> ModuleType:
    """pysptk imports `pkg_resources`, which setuptools has dropped, only to find its example audio."""
    placeholder = ModuleType("pkg_resources")
    sys.modules.setdefault("pkg_resources", placeholder)
    try:
        import pysptk
    finally:
        if sys.modules["pkg_resources"] is placeholder:
            del sys.modules["pkg_resources"]
    return pysptk
