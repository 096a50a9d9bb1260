"""The last minute of a live stream's audio."""

import io
from collections import deque
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from prosodic.core.arrays import Floats
from prosodic.core.errors import InputError
from prosodic.pipeline.speech import Speech

_HEARD_SECONDS = 15  # before the stream's time
_KEPT_SECONDS = 600  # the audio may run so far ahead of the words
_LOWEST_RATE = 8000


class LiveAudio:
    def __init__(self) -> None:
        self._blocks: deque[tuple[int, Floats]] = deque()  # each with the number of its first sample
        self._count, self._rate = 0, 0

    def add(self, samples: ArrayLike, rate: int) -> None:
        block = np.asarray(samples)
        if block.ndim != 1 or block.dtype.kind not in "fi" or not np.isfinite(block).all():
            raise InputError("the samples are not one channel of finite numbers", "Give floats, or 16-bit integers.")
        if rate < _LOWEST_RATE or self._rate not in (0, rate):
            raise InputError(f"cannot take a rate of {rate}", f"Keep to one rate, of {_LOWEST_RATE} or more.")
        self._blocks.append((self._count, (block / 32768 if block.dtype.kind == "i" else block).astype(np.float32)))
        self._count, self._rate = self._count + len(block), rate
        while len(self._blocks) > 1 and self._count - self._blocks[1][0] > _KEPT_SECONDS * rate:
            self._blocks.popleft()

    def beside(self, speech: Speech, now: float) -> Speech:
        """The words with the audio up to `now`, however much more has come. Their times then count from its start."""
        stop = round(now * self._rate)
        first = max(stop - _HEARD_SECONDS * self._rate, 0)
        if not self._blocks or not self._blocks[0][0] <= first < stop <= self._count:
            return speech
        import soundfile

        from prosodic.speech.audio import AudioSource

        while len(self._blocks) > 1 and self._blocks[1][0] <= first:
            self._blocks.popleft()
        samples = np.concatenate([block[max(first - at, 0) : stop - at] for at, block in self._blocks if at < stop])
        soundfile.write(content := io.BytesIO(), samples, self._rate, "FLOAT", format="WAV")
        source, words = AudioSource("the stream", content=content.getvalue()), speech.words
        shifted = words.with_times(words.start - first / self._rate, words.end - first / self._rate)
        return replace(speech, words=shifted, audio=dict.fromkeys(words.streams, source))
