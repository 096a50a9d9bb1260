"""Where one system goes wrong: by speaker, by meeting and in context."""

import numpy as np

from prosodic.core.arrays import Array, factorise
from prosodic.recipe.report.grid import Grid
from prosodic.recipe.tasks.task import Units
from prosodic.scoring.metrics import percent

_LISTED_GROUPS = 40
_LISTED_ERRORS = 100
_CONTEXT_WORDS = 7


def errors_by(column: str, units: Units, decisions: Array) -> Grid:
    """`column` is `speaker` or `recording`."""
    known = units.labels >= 0
    codes, names = factorise(getattr(units.transcript, column)[units.last][known])
    sizes, errors = np.bincount(codes), np.bincount(codes, (decisions != units.labels)[known])
    worst = np.argsort(-errors, kind="stable")[:_LISTED_GROUPS]
    rows = [[names[i], f"{sizes[i]:,}", f"{errors[i]:,.0f}", f"{percent(errors[i], sizes[i]):.2f}"] for i in worst]
    title = "meeting" if column == "recording" else column
    note = f"The {len(worst)} with most errors, of {len(names)}." if len(names) > len(worst) else ""
    return Grid(f"by_{title}", f"Errors by {title}", [title, "units", "errors", "error (%)"], rows, note)


def errors_in_context(units: Units, decisions: Array) -> Grid:
    transcript, wrong = units.transcript, np.flatnonzero((decisions != units.labels) & (units.labels >= 0))
    names = ["no", "yes"] if units.classes == ("0", "1") else units.classes
    rows = []
    for unit in wrong[:: len(wrong) // _LISTED_ERRORS + 1]:
        row = units.last[unit]
        around = [transcript.neighbour(offset)[row] for offset in range(1 - _CONTEXT_WORDS, _CONTEXT_WORDS + 1)]
        before, after = (
            " ".join(transcript.word[r] for r in side if r >= 0)
            for side in (around[:_CONTEXT_WORDS], around[_CONTEXT_WORDS:])
        )
        time = "" if np.isnan(transcript.end[row]) else f"{transcript.end[row]:.1f}"
        verdict = names[units.labels[unit]], names[decisions[unit]]
        rows.append([transcript.recording[row], transcript.speaker[row], time, f"{before}  ▌ {after}", *verdict])
    note = f"{len(rows)} of {len(wrong):,}, evenly spaced. The bar is the place in question."
    return Grid(
        "errors", "Errors in context", ["meeting", "speaker", "time (s)", "words", "truth", "answer"], rows, note
    )
