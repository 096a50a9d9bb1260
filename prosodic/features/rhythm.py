"""Runs of words between pauses, and lengthening and pauses taken together."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.transcript import Transcript
from prosodic.features.pause import pause_after
from prosodic.features.streams import position, since_last

_SHORT_PAUSE, _LONG_PAUSE = 0.15, 0.6
_AUDIBLE_PAUSE = 0.05


def run_so_far(transcript: Transcript, family: str = "run", pause: float = _SHORT_PAUSE) -> dict[str, Array]:
    """How long the speaker has gone on since the last such pause."""
    first, places = (
        since_last(transcript, transcript.shifted(pause_after(transcript), -1) >= pause),
        position(transcript),
    )
    return {
        f"duration.{family}.seconds": (transcript.end - transcript.start[first]).round(4),
        f"duration.{family}.words": np.where(np.isnan(transcript.start), np.nan, places - places[first] + 1),
    }


def rhythm_features(transcript: Transcript, lengthening: Array) -> dict[str, Array]:
    """Stumps test one value at a time, so the interactions that matter are spelled out."""
    pause = pause_after(transcript)
    before, after_next = transcript.shifted(pause, -1), transcript.shifted(pause, 1)
    features = run_so_far(transcript, "long_run", _LONG_PAUSE)
    backwards = transcript.take(slice(None, None, -1))
    backwards = backwards.with_times(-backwards.end, -backwards.start)
    for family, length in (("next_run", _SHORT_PAUSE), ("next_long_run", _LONG_PAUSE)):
        features |= {k: transcript.shifted(v[::-1], 1) for k, v in run_so_far(backwards, family, length).items()}
    return features | {
        "duration.isolated_after.seconds": np.minimum(pause, before),
        "duration.next_isolated.seconds": np.minimum(pause, after_next),
        "duration.gaps_across.seconds": pause - before,
        "duration.next_gaps_across.seconds": pause - after_next,
        "duration.nothing_after.z": np.where(pause < _AUDIBLE_PAUSE, lengthening, np.nan),
        "duration.silence_after.z": np.where(pause >= _AUDIBLE_PAUSE, lengthening, np.nan),
        "duration.with_gap_after.seconds": (pause + transcript.end - transcript.start).round(4),
    }
