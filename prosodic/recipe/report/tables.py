"""Every table, made from the rows of `results.json` alone."""

from collections.abc import Iterable, Iterator, Sequence

from prosodic.features.columns import PROSODIC_GROUPS, group_of
from prosodic.recipe.report import published
from prosodic.recipe.report.grid import Grid
from prosodic.recipe.tasks.task import Row

_SIGNIFICANT = 0.05
_SYSTEMS = {"hmm": "HMM", "boost-trref": "BoosTexter TrREF", "boost-trasr": "BoosTexter TrASR"}
_SURVEY_ROWS = {"LM only": "lm", "Prosody only": "prosody", "Combined": "lm+prosody"}
_PAIRS = {
    "question_statement": "Questions against statements",
    "agreement_backchannel": "Agreements against backchannels",
}
_MEASURES = {
    "sentence": ("error", "precision", "recall", "f1", "nist", "dser", "ece"),
    "disfluency": ("error", "reduction", "f1", "reparandum_f1"),
    "dialog-act": ("error", "question_statement", "agreement_backchannel", "own_word_error", "own_der"),
    "topic": ("pk", "chance_pk", "windowdiff", "chance_windowdiff", "tdt", "chance_tdt"),
    "overlap": ("balanced_error", "precision", "recall"),
    "endpoint": ("false_cuts", "fewer_than_timeout", "false_cuts_at_0.3", "fewer_than_timeout_at_0.3", "ece"),
    "rescore": ("wer",),
}
_FRACTIONS = ("pk", "windowdiff", "tdt", "ece")
_NOTES = {
    "topic": "Chance is finding no change, and a p in brackets is that of a paired test against it.",
    "endpoint": "False cuts are in percent of the pauses inside sentences, at a mean wait of 0.5 s unless marked.",
    "rescore": "The rows true-act and oracle are upper bounds: they are told each segment's act, or its words.",
}
# Each conclusion of Kolář et al.: its number, then the better and the worse side as (system, features).
_CONCLUSIONS = (
    ("1. Pauses help the words", ("hmm", "lm+pause"), ("hmm", "lm")),
    ("1. Neighbouring pauses help too", ("hmm", "pause"), ("hmm", "one-pause")),
    ("2. More prosody beats pauses, alone", ("hmm", "prosody"), ("hmm", "pause")),
    ("2. ... with words, HMM", ("hmm", "lm+prosody"), ("hmm", "lm+pause")),
    ("2. ... with words, BoosTexter", ("boost-trref", "lm+prosody"), ("boost-trref", "lm+pause")),
    ("3. BoosTexter beats the HMM on ASR", ("boost-trref", "lm+prosody"), ("hmm", "lm+prosody")),
    ("4. TrASR beats TrREF", ("boost-trasr", "lm+prosody"), ("boost-trref", "lm+prosody")),
)


def all_tables(task: str, rows: Sequence[Row]) -> list[Grid]:
    """The papers' tables first, then every system."""
    on_test = [row for row in rows if "reference" not in row]
    tables = [_meeting_table(on_test)] if task == "sentence" else []
    tables += [*_usage_table(on_test), *_survey_tables(task, on_test)]
    tables += [_conclusions(on_test)] if task == "sentence" else []
    return [table for table in (*tables, _systems_table(task, rows)) if table.rows]


def _find(rows: Sequence[Row], condition: str, system: str, features: str) -> Row:
    wanted = condition, system, features
    return next((row for row in rows if (row["condition"], row["system"], row["features"]) == wanted), {})


def _conditions(rows: Sequence[Row]) -> dict[str, Row]:
    """A row of each condition, for what all its rows share."""
    return {row["condition"]: row for row in rows}


def _figure(value: float | None, key: str = "") -> str:
    return "" if value is None else f"{value:.3f}" if key.endswith(_FRACTIONS) else f"{value:.2f}"


def _with_reduction(error: float, chance: float) -> str:
    return f"{error:.2f} ({100 * (1 - error / chance) if chance else 0:.1f})"


def _with_figures(lines: Iterable[Sequence[str]], labels: int = 1) -> list[Sequence[str]]:
    """The lines that have something after their first `labels` cells."""
    return [line for line in lines if any(line[labels:])]


def _is_of(rows: Sequence[Row], corpus: str) -> bool:
    return any(row.get("corpus") == corpus for row in rows)


def _meeting_table(rows: Sequence[Row]) -> Grid:
    lines, conditions, has_paper = [], _conditions(rows), _is_of(rows, published.MEETING_CORPUS)
    for condition, shared in (conditions | {"asr": {}} if has_paper and len(conditions) == 1 else conditions).items():
        for place, features in enumerate(published.FEATURE_SETS):
            line = [condition, features]
            for system in _SYSTEMS:
                paper = published.MEETING_ERROR.get((condition.partition("-")[0], system))
                error = shared.get("chance") if place == 0 else _find(rows, condition, system, features).get("error")
                line.append(_with_reduction(error, shared["chance"]) if paper and error is not None else "")
                if has_paper:
                    line.append(_with_reduction(paper[place], paper[0]) if paper else "")
            lines.append(line)
    header = ["words", "features", *(cell for name in _SYSTEMS.values() for cell in [name, *["paper"] * has_paper])]
    notes = [published.MEETING_NOTE] * has_paper
    if rates := [f"{name} {row['recogniser_wer']:.1f}%" for name, row in conditions.items() if "recogniser_wer" in row]:
        notes.append(f"Word error here: {', '.join(rates)}.")
    if prosodic := [row["evidence"] for row in rows if (row["system"], row["features"]) == ("hmm", "prosody")]:
        notes.append(f"Prosody here is from: {', '.join(prosodic[0])}.")
    title = "Table 1. Boundary error in percent (reduction over chance)"
    return Grid("table1", title, header, _with_figures(lines, labels=2), " ".join(notes))


def _usage_table(rows: Sequence[Row]) -> Iterator[Grid]:
    if usage := next((row["usage"] for row in rows if "usage" in row and "dser" in row), None):
        groups: dict[str, list[tuple[str, float]]] = {group: [] for group in PROSODIC_GROUPS}
        for name, share in sorted(usage.items(), key=lambda item: -item[1]):
            groups.setdefault(group_of(name), []).append((name, share))
        lines, has_paper = [], _is_of(rows, published.MEETING_CORPUS)
        for group, shares in groups.items():
            most_used = ", ".join(f"{name} ({share:.1f})" for name, share in shares[:2])
            paper = [str(published.USAGE.get(group, ""))] * has_paper
            lines.append([group, f"{sum(share for _, share in shares):.1f}", *paper, most_used])
        header = ["group", "usage", *["paper"] * has_paper, "most used"]
        note = "Rhythm is the durations that depend on pauses."
        yield Grid("table2", "Table 2. Feature usage in the trees, in percent", header, lines, note)


def _survey_tables(task: str, rows: Sequence[Row]) -> Iterator[Grid]:
    if task in ("rescore", "endpoint"):
        return
    key = {"topic": "tdt", "overlap": "balanced_error"}.get(task, "error")
    title = {"topic": "TDT cost", "overlap": "Balanced error in percent"}.get(task, "Error in percent")
    parts = [(task, key, f"{title}, HMM")]
    parts += [(pair, pair, f"{name}: balanced error in percent") for pair, name in _PAIRS.items() if pair in rows[0]]
    for name, key, title in parts:
        header, columns = ["model"], [[*_SURVEY_ROWS, "Chance"]]
        for condition, shared in _conditions(rows).items():
            chance = 50 if key in _PAIRS else shared.get(f"chance_{key}", shared["chance"])
            found = (_find(rows, condition, "hmm", features) for features in _SURVEY_ROWS.values())
            header.append(condition)
            columns.append([*(_tested_figure(row, key) for row in found), _figure(chance, key)])
        papers = published.SURVEY.get(name, {}) if _is_of(rows, published.SURVEY_CORPUS) else {}
        for words, figures in papers.items():
            header.append(f"paper {words}")
            columns.append(list(map(str, figures)))
        note = published.SURVEY_NOTES[task] if papers else _NOTES["topic"] if task == "topic" else ""
        yield Grid(name, title, header, _with_figures(zip(*columns, strict=True)), note)


def _tested_figure(row: Row, key: str) -> str:
    """With the paired test against chance, where the task makes one."""
    return _figure(row.get(key), key) + (f" ({p_value(row[f'p_{key}'])})" if f"p_{key}" in row else "")


def _conclusions(rows: Sequence[Row]) -> Grid:
    lines = []
    for claim, better, worse in _CONCLUSIONS:
        line = [claim]
        for condition in _conditions(rows):
            tests = _find(rows, condition, *better).get("versus", [])
            test = next((test for test in tests if (test["system"], test["features"]) == worse), None)
            if test is None or (condition == "ref" and claim.startswith("3")):
                line.append("")
            else:
                holds = "yes" if test["gain"] > 0 and test["p"] < _SIGNIFICANT else "no"
                line.append(f"{holds} ({test['gain']:+.2f}, {p_value(test['p'])})")
        lines.append(line)
    note = (
        f"In brackets: points of error gained, and p of a paired test by recording. Yes needs p below {_SIGNIFICANT}."
    )
    title = "Do the four conclusions of Kolář et al. hold?"
    return Grid("conclusions", title, ["conclusion", *_conditions(rows)], _with_figures(lines), note)


def p_value(value: float) -> str:
    return "p<0.001" if value < 0.001 else f"p={value:.3f}"


def _systems_table(task: str, rows: Sequence[Row]) -> Grid:
    keys = [key for key in _MEASURES[task] if any(key in row for row in rows)]
    lines = []
    for row in rows:
        words = row["condition"] + (f" ({row['reference']}, cross-validated)" if "reference" in row else "")
        system = row["system"] + (f" ({row['model']})" if "model" in row else "")
        figures = [_tested_figure(row, key) for key in keys]
        interval = "-".join(_figure(edge, keys[0]) for edge in row["interval"])
        same_system = [test for test in row["versus"] if test["system"] == row["system"]]
        tests = [f"{t['features']}: {p_value(t['p'])}" for t in same_system[-1:]]
        tests += [f"{t['system']}: {p_value(t['p'])}" for t in row["versus"] if t not in same_system]
        evidence = ", ".join(row["evidence"])
        lines.append([words, system, row["features"], figures[0], interval, *figures[1:], evidence, "; ".join(tests)])
    header = ["words", "system", "features", keys[0], "95% interval", *keys[1:], "evidence", "differs from"]
    by_speaker = any(row.get("reference") == "speakers" for row in rows)
    notes = [
        f"Intervals and paired tests are by recording{', or by speaker where marked' * by_speaker}.",
        _NOTES.get(task),
    ]
    notes += [published.SURVEY_NOTES[task]] if task == "rescore" and _is_of(rows, published.SURVEY_CORPUS) else []
    return Grid("systems", "All systems", header, lines, " ".join(filter(None, notes)))
