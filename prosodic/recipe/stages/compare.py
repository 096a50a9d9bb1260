"""Runs beside each other: two by a paired test, or several seeds by their mean and spread."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import read_json
from prosodic.recipe.report.grid import Grid
from prosodic.recipe.report.tables import p_value
from prosodic.recipe.stages.exchange import unit_words
from prosodic.recipe.stages.experiment import Experiment
from prosodic.recipe.stages.score import Scored, score_outcomes
from prosodic.recipe.tasks.registry import find_task
from prosodic.recipe.tasks.task import Row
from prosodic.scoring.significance import confidence_interval, paired_p_value

_NAMES = ("words", "system", "features")
_SHOWN, _CONTEXT = 15, 5


def _name(row: Row) -> tuple[str, ...]:
    return row["condition"] + (f" ({row['reference']})" if "reference" in row else ""), row["system"], row["features"]


def compare(first: Experiment, second: Experiment) -> list[Grid]:
    ours, theirs = (
        {_name(one.row): one for one in score_outcomes(run, run.system_folders())} for run in (first, second)
    )
    pairs = {name: (ours[name], theirs[name]) for name in ours if name in theirs}
    if not pairs:
        raise InputError("the two runs share no system", f"Run --task {first.task.name} in both, to stage 6 or later.")
    for a, b in pairs.values():
        if not (np.array_equal(a.units.labels, b.units.labels) and unit_words(a.units) == unit_words(b.units)):
            raise InputError("the two runs have different test words or labels", "Compare runs on one test set.")
    headline = first.task.headline
    header = [*_NAMES, "A", "B", "B - A", "95% interval", "paired test"]
    lines = [[*name, *_difference(a, b, headline)] for name, (a, b) in pairs.items()]
    note = f"A is {first.work} and B is {second.work}. Lower is better. Intervals and tests are by meeting."
    return [Grid("compare", headline, header, lines, note), *_most_different(pairs)]


def _difference(a: Scored, b: Scored, headline: str) -> list[str]:
    gaps = b.score.costs - a.score.costs
    low, high = confidence_interval(gaps, a.score.sizes)
    return [
        *(f"{one.row[headline]:.3f}" for one in (a, b)),
        f"{gaps.sum() / a.score.sizes.sum():+.3f}",
        f"{low:+.3f} to {high:+.3f}",
        p_value(paired_p_value(a.score.costs, b.score.costs)),
    ]


def _most_different(pairs: dict[tuple[str, ...], tuple[Scored, Scored]]) -> list[Grid]:
    """For the system whose posteriors moved most."""
    gaps = {
        name: np.abs(a.outputs["posteriors"] - b.outputs["posteriors"]).sum(axis=1) * (a.units.labels >= 0)
        for name, (a, b) in pairs.items()
        if "posteriors" in a.outputs and "posteriors" in b.outputs
    }
    if not any(gap.any() for gap in gaps.values()):
        return []
    name = max(gaps, key=lambda name: gaps[name].mean())
    units, lines = pairs[name][0].units, []
    words = units.transcript
    for unit in np.argsort(-gaps[name], kind="stable")[: min(_SHOWN, np.count_nonzero(gaps[name]))]:
        row, label = units.last[unit], units.labels[unit]
        stream = words.streams[words.recording[row], words.speaker[row]]
        place = int(stream.searchsorted(row)) + 1
        before, after = words.word[stream[:place][-_CONTEXT:]], words.word[stream[place:][:_CONTEXT]]
        believed = (f"{one.outputs['posteriors'][unit, label]:.2f}" for one in pairs[name])
        lines.append([words.recording[row], " ".join([*before, "|", *after]), units.classes[label], *believed])
    title, note = f"Where they differ most ({', '.join(name)})", "A and B are the posteriors of the true label."
    return [Grid("words", title, ["recording", "words", "label", "A", "B"], lines, note)]


def average(works: Sequence[Path], task: str) -> Grid:
    headline, runs = find_task(task).headline, []
    for path in (work / "exp" / task / "results.json" for work in works):
        if not path.exists():
            raise InputError("there are no results", "Run stage 9.", path=path)
        runs.append({_name(row): row[headline] for row in read_json(path)})
    figures = {name: np.array([run[name] for run in runs]) for name in runs[0] if all(name in run for run in runs)}
    lines = [
        [*name, *(f"{value:.3f}" for value in (own.mean(), own.std(ddof=1), own.min(), own.max()))]
        for name, own in figures.items()
    ]
    return Grid("average", f"{headline} in {len(runs)} runs", [*_NAMES, "mean", "deviation", "least", "most"], lines)
