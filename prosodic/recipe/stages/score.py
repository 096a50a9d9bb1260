"""Stage 9: the only place where test outputs meet test labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_json
from prosodic.core.labels import YES
from prosodic.models.store import load_arrays
from prosodic.recipe.stages.cross_validate import pooled_sample, scored_units
from prosodic.recipe.stages.experiment import OUTCOMES, REFERENCE, Experiment
from prosodic.recipe.stages.transfer import TRANSFER_REPORT, VENDOR_SENTENCE
from prosodic.recipe.stages.trees import ONE_PAUSE
from prosodic.recipe.tasks.task import Arrays, Row, Score, Units
from prosodic.scoring.significance import confidence_interval, paired_p_value

_ORDER = (
    "timeout",
    "first-best",
    "ngram",
    "act-lm",
    "hmm",
    "interpolation",
    "posterior-feature",
    "boost-trref",
    "boost-trasr",
    "true-act",
)
_FEATURES = ("lm", ONE_PAUSE, "pause", "prosody", "lm+pause", "lm+prosody", "unknown")
# What each row is tested against: the same system with less evidence, and the same evidence in a simpler system.
_LESS_EVIDENCE = {"pause": [ONE_PAUSE], "prosody": ["pause"], "lm+pause": ["lm"], "lm+prosody": ["lm+pause", "lm"]}
_SIMPLER = {"boost-trref": "hmm", "boost-trasr": "boost-trref", "tagger": "hmm", "cohesion": "hmm"}
_BASELINES = ("vendor", "first-best", "texttiling", "timeout")


@dataclass(frozen=True)
class Scored:
    row: Row
    score: Score
    units: Units
    outputs: Arrays


def score_outcomes(experiment: Experiment, folders: list[Path]) -> list[Scored]:
    found, units_of = [], cache(partial(_units, experiment))
    for outputs, row in outcomes(experiment, folders):
        units = units_of(row["condition"], row.get("reference"))
        if experiment.task.name == "endpoint" and not (units[""].labels == 0).any():  # words without times
            continue
        score = experiment.task.score(units, outputs)
        names = {key: row.pop(key) for key in ("condition", "system", "features")}
        interval = [round(edge, 4) for edge in confidence_interval(score.costs, score.sizes)]
        transfer = experiment.data("test", names["condition"]) / TRANSFER_REPORT
        words = {"recogniser_wer": read_json(transfer)["wer"]} if transfer.exists() else {}
        found.append(Scored(names | score.row | {"interval": interval} | words | row, score, units[""], outputs))
    for scored in found:
        scored.row["versus"] = [_compare(scored, other) for other in found if _is_tested_against(scored.row, other.row)]
    return sorted((scored for scored in found if scored.row["features"] != ONE_PAUSE), key=_place)


def _units(experiment: Experiment, condition: str, pool: str | None) -> dict[str, Units]:
    if pool and (pooled := pooled_sample(experiment, pool)):
        return {"": scored_units(pooled, pool)}
    # N-best lists may come without a data directory of their first best.
    tests = experiment.tests(condition if experiment.has("test", condition) else REFERENCE)
    return {prefix: test.units for prefix, test in tests.items()}


def outcomes(experiment: Experiment, folders: list[Path]) -> Iterator[tuple[Arrays, Row]]:
    for path in (path for folder in folders for path in sorted((folder / OUTCOMES).glob("*.npz"))):
        outputs, row = load_arrays(path)
        if "outside" in row and row["outside"] != experiment.test_digest(row["condition"]):
            raise InputError("this system was added for other test words", "Add it again, or remove it.", path=path)
        yield outputs, row
    for condition in experiment.conditions if experiment.task.name == "sentence" else ():
        if (own := experiment.transcript("test", condition).labels.get(VENDOR_SENTENCE)) is not None:
            row = {"condition": condition, "system": "vendor", "features": "unknown", "evidence": ["its own"]}
            yield {"decisions": (own == YES).astype(int)}, row
    for condition in experiment.conditions if experiment.task.name == "endpoint" else ():
        yield {}, {"condition": condition, "system": "timeout", "features": "pause", "evidence": ["times"]}


def _is_tested_against(row: Row, other: Row) -> bool:
    if row is other or any(row.get(key) != other.get(key) for key in ("condition", "reference")):
        return False
    if row["system"] == other["system"]:
        return other["features"] in _LESS_EVIDENCE.get(row["features"], [])
    if other["system"] in _BASELINES or (other.get("outside") and not row.get("outside")):
        return True
    return _SIMPLER.get(row["system"]) == other["system"] and row["features"] == other["features"]


def _compare(scored: Scored, other: Scored) -> Row:
    gain = (other.score.costs.sum() - scored.score.costs.sum()) / scored.score.sizes.sum()
    p = paired_p_value(scored.score.costs, other.score.costs)
    return {"system": other.row["system"], "features": other.row["features"], "gain": round(gain, 4), "p": round(p, 5)}


def _place(scored: Scored) -> tuple[object, ...]:
    row = scored.row
    system = _ORDER.index(row["system"]) if row["system"] in _ORDER else len(_ORDER)
    condition = row.get("reference", ""), row["condition"] != REFERENCE, row["condition"]
    return *condition, system, row["system"], _FEATURES.index(row["features"])
