"""The report's line charts, as SVG."""

import io
from collections.abc import Iterator, Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from prosodic.core.arrays import Array
from prosodic.pipeline.plot import STYLE
from prosodic.recipe.tasks.task import Row

_CURVE_POINTS = 200

Lines = Mapping[str, Sequence[Sequence[float]] | Array]


def line_chart(lines: Lines, x_label: str, y_label: str, log_x: bool = False) -> bytes:
    with matplotlib.rc_context(STYLE):
        figure = Figure(figsize=(4.6, 3.3), layout="constrained")
        axes = figure.subplots()
        for name, points in lines.items():
            axes.plot(*np.array(points).T, label=name, linewidth=1.4)
        axes.set(xlabel=x_label, ylabel=y_label, xscale="log" if log_x else "linear")
        if log_x:  # the default labels are TeX
            axes.xaxis.set_major_formatter("{x:g}")
            axes.xaxis.set_minor_formatter("")
        axes.grid(alpha=0.25)
        axes.legend()
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None, "Creator": None})
    return image.getvalue()


def precision_recall(truth: Array, probability: Array) -> Array:
    """Points of recall and precision, in percent."""
    hits = np.cumsum(truth[np.argsort(-probability, kind="stable")])
    places = np.unique(np.searchsorted(hits, np.linspace(0.02, 1, _CURVE_POINTS) * hits[-1]))
    return 100 * np.column_stack([hits[places] / max(hits[-1], 1), hits[places] / (places + 1)])


def tuning_charts(rows: Sequence[Row], headline: str) -> Iterator[tuple[str, bytes]]:
    """The lambda sweep and the boosting rounds of one condition, both on dev."""
    if sweeps := {row["features"]: row["dev_sweep"] for row in rows if row["system"] == "hmm" and "dev_sweep" in row}:
        yield "Weight of prosody in the HMM", line_chart(sweeps, "lambda", f"dev {headline.replace('_', ' ')}")
    if curves := {row["features"]: row["dev_curve"] for row in rows if row["system"] == "boost-trref"}:
        yield "Boosting rounds (TrREF)", line_chart(curves, "round", "dev error (%)", log_x=True)
