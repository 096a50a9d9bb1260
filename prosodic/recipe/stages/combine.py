"""Stage 6: tune each way of joining words and prosody on dev, then decode the test set."""

import shutil
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from prosodic.core.arrays import Array
from prosodic.core.files import write_json
from prosodic.features.columns import evidence_of
from prosodic.models import combination
from prosodic.models.combination import Decoder
from prosodic.models.event_decoder import ARPA
from prosodic.models.store import load_arrays
from prosodic.models.trees import TreeEnsemble
from prosodic.pipeline.classic import HMM, HMM_FORMAT
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.language_models import HELD_OUT
from prosodic.recipe.stages.trees import NORMALISED, load_trees, trees_path
from prosodic.recipe.tasks.task import Arrays, LexicalModel

STACKED = "lm+prosody"  # the trees that take the language model's posteriors as features
_JOINS = {
    "hmm": (combination.hmm, combination.HMM_WEIGHTS),
    "interpolation": (combination.interpolation, combination.INTERPOLATION_WEIGHTS),
}
Predictor = Callable[[Sample], Array]


class System(NamedTuple):
    name: str
    features: str
    predict: Predictor
    details: dict[str, Any]
    trees: TreeEnsemble | None = None


def run_system(system: System, dev: Sample, tests: Mapping[str, Sample]) -> Arrays:
    """Fix the decision rule on dev, then decide on each way of cutting the test set."""
    rule, outputs = dev.task.tune(dev.units, system.predict(dev))[1], Arrays()
    for prefix, test in tests.items():
        answers = test.task.answers(test.units, system.predict(test), rule)
        outputs |= {prefix + name: values for name, values in answers.items()}
    return outputs


def systems(lm: LexicalModel, ensembles: Mapping[str, TreeEnsemble], dev: Sample) -> Iterator[System]:
    task = dev.task
    decoder: Callable[[Sample], Decoder] = cache(lambda sample: task.decoder(lm, sample.units))

    def alone(features: str, trees: TreeEnsemble) -> System:
        usage = {name: round(100 * share, 2) for name, share in trees.usage().items()}
        details = {"evidence": evidence_of(trees.names, words=False)} | (
            {"usage": usage} if features == "prosody" else {}
        )
        return System("hmm", features, lambda s: combination.prosodic_posteriors(trees, s.table(trees.names)), details)

    def joined(name: str, features: str, trees: TreeEnsemble) -> tuple[float, System]:
        join, weights = _JOINS[name]
        on_dev = join(decoder(dev), trees, dev.table(trees.names))
        sweep = {weight: round(task.tune(dev.units, on_dev(weight))[0], 4) for weight in weights}
        best = min(sweep, key=lambda weight: (sweep[weight], abs(weight - weights[len(weights) // 2])))
        details = {"evidence": evidence_of(trees.names), "weight": best, "dev_sweep": list(sweep.items())}

        def predict(sample: Sample) -> Array:
            return join(decoder(sample), trees, sample.table(trees.names))(best)

        return sweep[best], System(name, f"lm+{features}", predict, details, trees)

    yield System("hmm", "lm", lambda sample: decoder(sample)(None), {"evidence": evidence_of([])})
    for features, trees in ensembles.items():
        if features == STACKED:
            yield _stacked(trees, decoder)
        elif features != NORMALISED:
            yield alone(features, trees)
        rivals = [trees, *([ensembles[NORMALISED]] if features == "prosody" and NORMALISED in ensembles else [])]
        for name in _JOINS if features in ("pause", "prosody") else ():
            yield min((joined(name, features, rival) for rival in rivals), key=lambda pair: pair[0])[1]


def _stacked(trees: TreeEnsemble, decoder: Callable[[Sample], Decoder]) -> System:
    prosodic = trees.names[: 1 - len(trees.classes)]

    def predict(sample: Sample) -> Array:
        table = combination.with_posteriors(sample.table(prosodic), decoder(sample)(None), trees.classes)
        return combination.prosodic_posteriors(trees, table)

    return System("posterior-feature", STACKED, predict, {"evidence": evidence_of(prosodic)})


def train_stacked(experiment: Experiment, out: Path) -> None:
    held_out = experiment.folder / "lm" / HELD_OUT
    for view in {experiment.view(condition) for condition in experiment.conditions} if held_out.exists() else ():
        if prosody := load_trees(experiment, view).get("prosody"):
            train, lexical = experiment.sample("train", REFERENCE), load_arrays(held_out)[0]["posteriors"]
            table = combination.with_posteriors(train.table(prosody.names), lexical, prosody.classes)
            trees = TreeEnsemble.train(table, train.timed_labels, prosody.classes, seed=train.task.seed)
            trees.save(trees_path(out, view, STACKED))


def combine(experiment: Experiment, condition: str, out: Path) -> None:
    lm, dev, tests = (
        experiment.task.load_lm(experiment.folder / "lm"),
        experiment.dev(condition),
        experiment.tests(condition),
    )
    ensembles = load_trees(experiment, condition) if tests[""].timed.any() else {}
    if ensembles and (stacked := trees_path(out, experiment.view(condition), STACKED)).exists():
        ensembles[STACKED] = TreeEnsemble.load(stacked)
    joint = []
    for system in systems(lm, ensembles, dev):
        save_outcome(out, condition, system.name, system.features, run_system(system, dev, tests), **system.details)
        joint += [system] if system.name == "hmm" and system.trees else []
    if experiment.task.name == "sentence" and condition == experiment.model_condition:
        _write_model(experiment, joint, out)


def _write_model(experiment: Experiment, joint: list[System], out: Path) -> None:
    """Make the folder one that `prosodic segment --model` can use wherever it is copied."""
    shutil.copyfile(experiment.folder / "lm" / ARPA, out / ARPA)
    weights = {}
    for system in joint:
        weights[name := system.features.removeprefix("lm+")] = system.details["weight"]
        if system.trees:
            system.trees.save(out / f"{name}.npz")
    write_json(out / HMM, {"format": HMM_FORMAT, "weights": weights})
