"""Inputs whose probabilities are pinned, one for each kind of evidence. The voice is synthetic."""

import numpy as np
import soundfile

from prosodic import Transcript

_LINES = (
    "ann so we need a new cable|.3 and uh the the printer is broken|.7 did you ask for one|.9",
    "bob yeah|.2 i asked on monday|.5 they said it would take a week|1.2",
    "ann okay|.4 then we should move the meeting|.1 because nobody can print|.8",
)


def dialogue():
    words, starts, ends, speakers, clock = [], [], [], [], 0.2
    for speaker, *items in map(str.split, _LINES):
        for word, _, pause in (item.partition("|") for item in items):
            length = round((0.06 + 0.04 * len(word)) * (1.5 if pause else 1), 2)
            words.append(word), speakers.append(speaker)
            starts.append(round(clock, 2)), ends.append(round(clock + length, 2))
            clock += length + float(pause or 0)
    return words, starts, ends, speakers


def buzz(path, starts, ends, pitches, rate=16000):
    """Each word is a tone with harmonics, gliding between its two pitches."""
    samples = np.zeros(round((ends[-1] + 0.5) * rate))
    for start, end, (first, last) in zip(starts, ends, pitches, strict=True):
        span = slice(round(start * rate), round(end * rate))
        phase = 2 * np.pi * np.cumsum(np.geomspace(first, last, span.stop - span.start)) / rate
        samples[span] = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 9)) / 5
    soundfile.write(path, samples, rate)
    return path


def inputs(folder):
    """The arguments of `segment`, by name."""
    words, starts, ends, speakers = dialogue()
    pitches = [(150 - 6 * (row % 7), 140 - 6 * (row % 7)) for row in range(len(words))]
    timed = Transcript.of(words, starts, ends)
    return {
        "words": (Transcript.of(words),),
        "times": (timed,),
        "speakers": (Transcript.of(words, starts, ends, speakers),),
        "audio": (timed, buzz(folder / "talk.wav", starts, ends, pitches)),
    }
