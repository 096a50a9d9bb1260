"""Energy features of the boundary after each word of one stream.

Names are `energy.<family>.<variant>`, and values are in dB. Only `raw` depends on the gain: `normalised` is relative
to the mean over the speaker's words, `all` is a slope or a difference, and `voiced` is either over voiced frames only.
"""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.features.regions import measure_around, speaker_moments

_LEVELS = (
    *("word_min", "word_max", "word_mean", "window_min", "window_max", "window_mean"),
    *("next_min", "next_max", "next_mean", "next_window_mean"),
)
_SLOPES = ("word_slope", "window_slope", "next_slope")
# Each is its first statistic minus its second.
_DIFFERENCES = {
    "word_range": ("word_max", "word_min"),
    "word_over_previous": ("word_max", "previous_max"),
    "word_over_context": ("word_mean", "context_mean"),
    "across_mean": ("next_mean", "word_mean"),
    "across_max": ("next_max", "word_max"),
    "across_window_mean": ("next_window_mean", "window_mean"),
}
_FLOOR = 1e-5  # of the loudest frame, so that digital silence has a level

ENERGY_NAMES = (
    *(f"energy.{family}.{variant}" for family in _LEVELS for variant in ("raw", "normalised", "voiced")),
    *(f"energy.{family}.{variant}" for family in (*_SLOPES, *_DIFFERENCES) for variant in ("all", "voiced")),
)


def energy_features(start: Array, end: Array, frames: Table) -> dict[str, Array]:
    """A float32 value a word for each of `ENERGY_NAMES`, NaN where undefined."""
    floor = np.fmax.reduce(frames["rms"], initial=0) * _FLOOR
    level = 20 * np.log10(np.maximum(frames["rms"], floor or np.nan))
    voiced_level = np.where(np.isnan(frames["f0"]), np.nan, level)
    found: dict[str, Array] = {}
    for track, level_variant, variant in ((level, "normalised", "all"), (voiced_level, "voiced", "voiced")):
        around = measure_around(start, end, track)
        mean, _ = speaker_moments(start, end, track)
        found |= {f"{family}.{level_variant}": around[family] - mean for family in _LEVELS}
        found |= {f"{family}.{variant}": around[family] for family in _SLOPES}
        found |= {f"{family}.{variant}": around[a] - around[b] for family, (a, b) in _DIFFERENCES.items()}
        if track is level:
            found |= {f"{family}.raw": around[family] for family in _LEVELS}
    return {name: found[name.removeprefix("energy.")] for name in ENERGY_NAMES}
