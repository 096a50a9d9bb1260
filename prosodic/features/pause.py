"""The speaker's own silence around each word."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.transcript import Transcript


def pause_after(transcript: Transcript) -> Array:
    return np.maximum(transcript.shifted(transcript.start, 1) - transcript.end, 0).round(4)


def pause_features(transcript: Transcript) -> dict[str, Array]:
    pause = pause_after(transcript)
    return {
        "pause.after.seconds": pause,
        "pause.before.seconds": transcript.shifted(pause, -1),
        "pause.after_next.seconds": transcript.shifted(pause, 1),
    }
