"""Pitch features of the boundary after each word of one stream.

Names are `pitch.<family>.<variant>`. `raw` is octave-corrected but not stylised. Values are in semitones, so that a
difference is a ratio of frequencies, unless the variant says `hz` or `z`. Those are standard deviations: over this
stream for `stylised_z`, and over all the speaker's recordings for `speaker_z`.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.features.regions import WINDOW_SECONDS, Regions, measure_around, shift, speaker_moments, word_frames
from prosodic.speech.frames import FRAME_RATE

_LEVELS = (
    *("word_min", "word_max", "word_mean", "word_first", "word_last", "window_min", "window_max", "window_mean"),
    *("last_voiced_mean", "previous_mean", "previous_last", "next_min", "next_max", "next_mean", "next_first"),
    *("next_window_min", "next_window_max", "next_window_mean"),
)
_SLOPES = ("word_slope", "window_slope", "last_voiced_slope", "next_slope", "next_window_slope")
# Each is its first statistic minus its second.
_MOVEMENTS = {
    "word_range": ("word_max", "word_min"),
    "window_range": ("window_max", "window_min"),
    "next_range": ("next_max", "next_min"),
    "word_fall": ("word_max", "word_last"),
    "word_rise": ("word_last", "word_min"),
    "word_over_previous": ("word_mean", "previous_mean"),
    "word_over_context": ("word_mean", "context_mean"),
    "across_context": ("next_context_mean", "context_mean"),
}
_RESETS = {
    "across_edges": ("next_first", "word_last"),
    "across_mean": ("next_mean", "word_mean"),
    "across_min": ("next_min", "word_min"),
    "across_max": ("next_max", "word_max"),
    "across_extremes": ("next_max", "word_min"),
    "across_window_mean": ("next_window_mean", "window_mean"),
    "across_window_extremes": ("next_window_max", "window_min"),
}
_LEVEL_VARIANTS = ("raw_hz", "raw_over_baseline", "stylised_over_baseline", "stylised_z", "speaker_z")
_TRACKS = {"raw": "f0", "stylised": "f0_stylised"}
_PIECES = ("word_last_piece", "next_first_piece", "across_pieces", "word_steepest_rise", "word_steepest_fall")
_VOICING = (
    *("word_voiced.share", "window_voiced.share", "next_voiced.share", "word_halved.share", "window_halved.share"),
    *("last_voiced_length.seconds", "word_unvoiced_tail.seconds"),
)

PITCH_NAMES = tuple(
    f"pitch.{name}"
    for name in (
        *(f"{family}.{variant}" for family in _LEVELS for variant in _LEVEL_VARIANTS),
        *(f"{family}.{track}" for family in (*_SLOPES, *_MOVEMENTS, "word_peak_position") for track in _TRACKS),
        *(f"{family}.{variant}" for family in _RESETS for variant in (*_TRACKS, "stylised_hz")),
        *(f"{family}.speaker_z" for family in (*_MOVEMENTS, *_RESETS)),
        *(f"{family}.slope" for family in _PIECES),
        *_VOICING,
    )
)


def pitch_range(streams: Iterable[tuple[Array, Array, Table]]) -> list[float]:
    """The mean and deviation of a speaker's pitch, from each stream's starts, ends and frames; [] if unheard."""
    count = total = squares = 0.0
    for start, end, frames in streams:
        values = word_frames(start, end, _semitones(frames["f0_stylised"])).astype(np.float64)
        count, total, squares = count + len(values), total + float(values.sum()), squares + float(values @ values)
    variance = squares / count - (total / count) ** 2 if count else 0
    return [round(total / count, 4), round(variance**0.5, 4)] if variance > 1e-6 else []


def pitch_features(start: Array, end: Array, frames: Table, speaker_range: Sequence[float] = ()) -> dict[str, Array]:
    """A float32 value a word for each of `PITCH_NAMES`, NaN where undefined.

    `speaker_range` is from `pitch_range`. Without it, this stream is all that is known of the speaker.
    """
    words = Regions.between(start, end, len(frames.values))
    last_voiced = words.last_runs(frames["f0"])
    baseline = float(_semitones(np.fmax.reduce(frames["baseline"], initial=np.nan)))
    found = {**_pieces(words, frames), **_voicing(words, last_voiced, end, frames)}
    for name, column in _TRACKS.items():
        track = _semitones(frames[column])
        around = measure_around(start, end, track) | last_voiced.measure(track).named("last_voiced")
        found |= {f"{family}.{name}_over_baseline": around[family] - baseline for family in _LEVELS}
        found |= {f"{family}.{name}": around[family] for family in (*_SLOPES, "word_peak_position")}
        found |= {f"{family}.{name}": around[a] - around[b] for family, (a, b) in (_MOVEMENTS | _RESETS).items()}
        if name == "raw":
            found |= {f"{family}.raw_hz": _hz(around[family]) for family in _LEVELS}
        else:
            mean, spread = speaker_moments(start, end, track)
            found |= {f"{family}.stylised_z": (around[family] - mean) / spread for family in _LEVELS}
            found |= {f"{family}.stylised_hz": _hz(around[a]) - _hz(around[b]) for family, (a, b) in _RESETS.items()}
            mean, spread = speaker_range or (mean, spread)
            found |= {f"{family}.speaker_z": (around[family] - mean) / spread for family in _LEVELS}
            found |= {f"{family}.speaker_z": found[f"{family}.stylised"] / spread for family in _MOVEMENTS | _RESETS}
    return {name: found[name.removeprefix("pitch.")].astype(np.float32, copy=False) for name in PITCH_NAMES}


def _semitones(hz: Array) -> Array:
    return 12 * np.log2(hz)


def _hz(semitones: Array) -> Array:
    return np.exp2(semitones / 12)


def _pieces(words: Regions, frames: Table) -> dict[str, Array]:
    """Slopes of the stylisation's own straight pieces."""
    slopes = words.measure(frames["slope"])
    following = shift(slopes.first, 1)
    values = slopes.last, following, following - slopes.last, slopes.max, slopes.min
    return {f"{family}.slope": value for family, value in zip(_PIECES, values, strict=True)}


def _voicing(words: Regions, last_voiced: Regions, end: Array, frames: Table) -> dict[str, Array]:
    """Creak, common before a boundary, shows as halved or unvoiced frames."""
    windows = Regions.between(end - WINDOW_SECONDS, end, len(frames.values))
    voiced = ~np.isnan(frames["f0"])
    halved = np.where(voiced, frames["f0"] > frames["f0_raw"], np.nan)
    word_voiced = words.measure(voiced).mean
    length, tail = (
        np.where(last_voiced.end > last_voiced.first, count / FRAME_RATE, np.nan)
        for count in (last_voiced.end - last_voiced.first, words.end - last_voiced.end)
    )
    shares = word_voiced, windows.measure(voiced).mean, shift(word_voiced, 1)
    values = *shares, words.measure(halved).mean, windows.measure(halved).mean, length, tail
    return dict(zip(_VOICING, values, strict=True))
