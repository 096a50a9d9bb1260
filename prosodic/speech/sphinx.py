"""What alignment and recognition share: running a pocketsphinx decoder over one stretch of audio."""

from typing import NamedTuple

import numpy as np
from pocketsphinx import Decoder

from prosodic.core.arrays import Array
from prosodic.core.transcript import Column, Transcript
from prosodic.speech.audio import Audio

SAMPLE_RATE = 16000
DECODER_FRAME_RATE = 100
_PEAK = 16000


class Timed(NamedTuple):
    """A word or a phone, in seconds from the start of the recording."""

    name: str
    start: float
    end: float


class Stretch(NamedTuple):
    start: float
    pcm: bytes

    @classmethod
    def read(cls, audio: Audio, start: float, end: float) -> "Stretch":
        start = round(start, 2)
        samples = audio.read(start, max(start, end), SAMPLE_RATE)
        return cls(start, to_pcm(samples, np.abs(samples).max(initial=0)))

    def timed(self, name: str, first_frame: int, end_frame: int) -> Timed:
        start, end = (round(self.start + frame / DECODER_FRAME_RATE, 2) for frame in (first_frame, end_frame))
        return Timed(base_word(name), start, end)


def to_pcm(samples: Array, peak: float) -> bytes:
    """16-bit samples at a fixed level, dithered because the acoustic model never heard digital silence."""
    dither = np.random.default_rng(0).integers(-1, 2, len(samples), dtype=np.int16)
    return (np.rint(samples * (_PEAK / max(peak, 1e-9))).astype(np.int16) + dither).tobytes()


def base_word(entry: str) -> str:
    """A dictionary entry without the number of its pronunciation."""
    return entry.partition("(")[0]


def is_word(entry: str) -> bool:
    return entry[0] not in "<[("


def decode_words(decoder: Decoder, stretch: Stretch) -> list[Timed]:
    """Run the active search."""
    if not stretch.pcm:
        return []
    _run(decoder, stretch)
    return [stretch.timed(s.word, s.start_frame, s.end_frame + 1) for s in decoder.seg() or () if is_word(s.word)]


def decode_phones(decoder: Decoder, stretch: Stretch) -> list[list[Timed]]:
    """The phones of each word that `decode_words` has just found; empty on failure. Ends the active search."""
    try:
        decoder.set_alignment()
        _run(decoder, stretch)
    except RuntimeError:
        return []
    return [
        [stretch.timed(phone.name, phone.start, phone.start + phone.duration) for phone in word if phone.name.isalpha()]
        for word in decoder.get_alignment()
        if is_word(word.name)
    ]


def as_transcript(items: list[Timed], speaker: str | Column, recording: str | Column) -> Transcript:
    names, starts, ends = zip(*items, strict=True) if items else ((), (), ())
    return Transcript.of(names, starts, ends, speaker, recording)


def _run(decoder: Decoder, stretch: Stretch) -> None:
    decoder.reinit_feat()  # forgets the noise estimate and cepstral mean of earlier audio
    decoder.start_utt()
    decoder.process_raw(stretch.pcm, full_utt=True)
    decoder.end_utt()
