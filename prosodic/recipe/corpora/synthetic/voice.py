"""A buzz with the pitch, loudness and timing of speech. It is not intelligible."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from prosodic.core.arrays import Array

SAMPLE_RATE = 8000
_VOICELESS = frozenset("CFHKPSTX")
_NOISE_FLOOR = 0.001


class Phone(NamedTuple):
    symbol: str
    start: float
    end: float
    f0: tuple[float, float]  # at its two edges
    level: float


def pronounce(
    rng: Generator, word: str, start: float, stretch: float, f0: Sequence[float], level: float
) -> list[Phone]:
    """A phone for each letter. `stretch` lengthens the end of the word."""
    symbols = [letter + "H" * (letter in "AEIOU") for letter in word.upper()]
    lengths = np.array([0.07 if len(symbol) > 1 else 0.045 for symbol in symbols]) * rng.lognormal(0, 0.2, len(word))
    lengths[-3:] *= stretch
    edges, pitch = (start + np.cumsum([0, *lengths])).round(3).tolist(), np.linspace(f0[0], f0[1], len(word) + 1)
    return [Phone(s, edges[i], edges[i + 1], (pitch[i], pitch[i + 1]), level) for i, s in enumerate(symbols)]


def render(rng: Generator, phones: Sequence[Phone], seconds: float) -> Array:
    samples = _NOISE_FLOOR * rng.standard_normal(round(seconds * SAMPLE_RATE), dtype=np.float32)
    phase = np.zeros(1)
    for phone in phones:
        part = samples[round(phone.start * SAMPLE_RATE) : round(phone.end * SAMPLE_RATE)]
        if phone.symbol in _VOICELESS:
            part *= phone.level / _NOISE_FLOOR / 8
        else:
            phase = phase[-1] + 2 * np.pi * np.cumsum(np.linspace(*phone.f0, len(part))) / SAMPLE_RATE
            part += phone.level * sum(np.sin(harmonic * phase) / harmonic for harmonic in (1, 2, 3, 4))
    return samples
