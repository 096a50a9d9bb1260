"""Stage 9: `results.json`, the tables in four forms, and the HTML report."""

import re
from collections.abc import Sequence
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_json, read_text, write_json, write_text
from prosodic.recipe.report.errors import errors_by, errors_in_context
from prosodic.recipe.report.grid import Grid
from prosodic.recipe.report.tables import all_tables
from prosodic.recipe.stages.experiment import Experiment
from prosodic.recipe.stages.score import Scored, score_outcomes
from prosodic.recipe.tasks.registry import TASKS
from prosodic.recipe.tasks.task import Row

_SYNTHETIC = "The corpus is synthetic: these figures show that the stages run, and say nothing about accuracy."
_GENERATED = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)
_TASK_SECTION = re.compile(r"^### `--task (\S+)`\n(.*?)(?=^### |\Z)", re.DOTALL | re.MULTILINE)


def report(experiment: Experiment, folders: list[Path], recipe: str, corpus: str, out: Path) -> None:
    from prosodic.recipe.report.page import Section, render_page

    scored = score_outcomes(experiment, folders)
    rows, task = [one.row | {"corpus": corpus} for one in scored], experiment.task.name
    tables, caveat = all_tables(task, rows), _SYNTHETIC if recipe == "mini" else ""
    write_text(out / "tables.txt", "\n".join([*(table.text() for table in tables), caveat]).rstrip() + "\n")
    write_text(out / "tables.md", "\n".join(table.markdown() for table in tables))
    write_text(out / "tables.tex", "\n".join(table.latex() for table in tables))
    for table in tables:
        write_text(out / f"{table.name}.csv", table.csv())
    sections = [Section("Results", tables)]
    for condition in experiment.conditions if task != "rescore" else ():
        own = [one for one in scored if one.row["condition"] == condition and "reference" not in one.row]
        headline = experiment.task.headline
        if own:
            sections.append(Section(f"Words: {condition}", _error_tables(own, headline), _charts(own, headline)))
    lead = caveat or "All figures are on held-out data, with weights and thresholds set on dev."
    write_text(out / "report.html", render_page(f"{recipe}: {task}".removeprefix(": "), lead, sections))
    write_json(experiment.folder / "results.json", rows)


def _error_tables(scored: Sequence[Scored], headline: str) -> list[Grid]:
    best = min((one for one in scored if "decisions" in one.outputs), key=lambda one: one.row[headline])
    decisions, name = best.outputs["decisions"], f"{best.row['system']}, {best.row['features']}"
    grids = [errors_by(column, best.units, decisions) for column in ("recording", "speaker")]
    grids.append(errors_in_context(best.units, decisions))
    return [Grid(grid.name, f"{grid.title} ({name})", grid.header, grid.rows, grid.note) for grid in grids]


def _charts(scored: Sequence[Scored], headline: str) -> list[tuple[str, bytes]]:
    from prosodic.recipe.report.charts import line_chart, precision_recall, tuning_charts

    curves = {}
    for one in (one for one in scored if "f1" in one.row and "posteriors" in one.outputs):
        if one.row["features"] == "lm+prosody" or (one.row["system"] == "hmm" and "+" not in one.row["features"]):
            known, name = one.units.labels >= 0, f"{one.row['system']}, {one.row['features']}"
            curves[name] = precision_recall(one.units.labels[known] > 0, 1 - one.outputs["posteriors"][known, 0])
    charts = [("Precision and recall", line_chart(curves, "recall (%)", "precision (%)"))] if curves else []
    if waits := {
        f"{one.row['system']}, {one.row['features']}": one.row["curve"] for one in scored if _is_drawn(one.row)
    }:
        charts.append(
            ("False cuts against the wait", line_chart(waits, "mean wait after true ends (s)", "false cuts (%)"))
        )
    return [*charts, *tuning_charts([one.row for one in scored], headline)]


def _is_drawn(row: Row) -> bool:
    shown = ("timeout", "pause"), ("hmm", "lm"), ("hmm", "lm+prosody"), ("tagger", "lm+prosody")
    return "curve" in row and (row["system"], row["features"]) in shown


def publish(work: Path, readme: Path) -> None:
    """Between the README's two markers, replace the tables of each task that has been run. Other tasks keep theirs."""
    text = read_text(readme)
    if not (block := _GENERATED.search(text)):
        remedy = "Add the lines <!-- results --> and <!-- end of results -->."
        raise InputError("no place for results", remedy, path=readme)
    fresh = {
        task: "\n".join(table.markdown() for table in all_tables(task, read_json(file)))
        for task in TASKS
        if (file := work / "exp" / task / "results.json").exists()
    }
    if not fresh:
        raise InputError("no task has results here", "Run stage 9.", path=work)
    tables = dict(_TASK_SECTION.findall(block[0])) | fresh
    sections = "\n".join(f"### `--task {task}`\n\n{tables[task].strip()}\n" for task in TASKS if task in tables)
    write_text(readme, text[: block.start()] + sections + text[block.end() :])
