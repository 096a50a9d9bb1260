"""A stretch of speech: words, pitch, energy, pauses and boundary probabilities."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import atomic_open
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.features.pause import pause_after

# Words are never read as TeX, and the same data gives the same bytes.
STYLE: Any = {
    "text.parse_math": False,
    "svg.hashsalt": "prosodic",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "font.size": 9,
    "legend.frameon": False,
}
LONGEST_SECONDS = 120
_SHADED_PAUSE = 0.1
_LABEL_ROWS = 3


def plot_speech(
    words: Transcript,
    probability: Array,
    ends: Array,
    frames: Callable[[StreamKey], Table] | None,
    span: tuple[float, float],
    path: Path,
) -> None:
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError("a plot is PNG or SVG", "End the name in .png or .svg.", path=path)
    if not 0 < span[1] - span[0] <= LONGEST_SECONDS:
        raise InputError(f"cannot plot from {span[0]:g} to {span[1]:g} s", f"Choose up to {LONGEST_SECONDS} seconds.")
    visible, pause = (words.end >= span[0]) & (words.start <= span[1]), pause_after(words)
    streams = {key: rows[visible[rows]] for key, rows in words.streams.items() if visible[rows].any()}
    if not streams:
        raise InputError(
            f"no timed word lies between {span[0]:g} and {span[1]:g} s", "Change --start, or give --audio."
        )
    heights = [0.55 * len(streams), 0.8, *([1.5, 0.8] if frames else [])]
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(max(8, 0.9 * (span[1] - span[0])), sum(heights) + 1.1), layout="constrained")
        panels = figure.subplots(len(heights), sharex=True, height_ratios=heights)
        for lane, (key, rows) in enumerate(streams.items()):
            colour = f"C{lane}"
            _draw_words(panels[0], words.take(rows), -lane, colour)
            panels[1].vlines(words.end[rows], 0, probability[rows], colour)
            panels[1].scatter(words.end[rows], probability[rows], np.where(ends[rows], 36, 6), colour, clip_on=False)
            if frames:
                _draw_frames(panels[2], panels[3], frames(key), span, colour)
            for panel in panels if len(streams) == 1 else panels[:1]:
                for row in rows[pause[rows] >= _SHADED_PAUSE]:
                    extent = 1 - (lane + 1) / len(streams), 1 - lane / len(streams)
                    panel.axvspan(words.end[row], words.end[row] + pause[row], *extent, color="0.93", zorder=0, lw=0)
        panels[0].set(ylim=(0.5 - len(streams), 0.5), title="Pauses are shaded; large dots end a sentence")
        panels[0].set_yticks(-np.arange(len(streams)), [speaker or "words" for _, speaker in streams])
        panels[1].set(ylim=(0, 1.05), ylabel="P(end)")
        panels[-1].set(xlim=span, xlabel="seconds")
        figure.align_ylabels()
        with atomic_open(path, "wb") as file:
            figure.savefig(file, format=path.suffix.lower()[1:], dpi=120)


def _draw_words(panel: Axes, words: Transcript, lane: int, colour: str) -> None:
    for place, (word, start, end) in enumerate(zip(words.word, words.start, words.end, strict=True)):
        height = lane + 0.3 * (1 - place % _LABEL_ROWS)
        panel.hlines(height - 0.12, start, end, colour, linewidth=1.5)
        panel.text((start + end) / 2, height, word, ha="center", va="center", clip_on=True)


def _draw_frames(pitch: Axes, energy: Axes, frames: Table, span: tuple[float, float], colour: str) -> None:
    from prosodic.speech.frames import FRAME_RATE

    rows = np.arange(len(frames.values))[max(int(span[0] * FRAME_RATE), 0) : int(span[1] * FRAME_RATE) + 1]
    first = not pitch.lines
    pitch.plot(rows / FRAME_RATE, frames["f0_raw"][rows], ".", color="0.65", markersize=3, label="raw" * first)
    pitch.plot(rows / FRAME_RATE, frames["f0_stylised"][rows], color=colour, label="stylised" * first)
    pitch.set(ylabel="F0 (Hz)")
    pitch.legend(loc="upper right", ncols=2)
    energy.plot(rows / FRAME_RATE, 20 * np.log10(np.maximum(frames["rms"][rows], 1e-5)), color=colour, linewidth=1)
    energy.set(ylabel="RMS (dB)")
