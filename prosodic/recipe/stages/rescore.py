"""Stage 6 for rescoring: weights are tuned on the dev lists and applied to the test lists."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.features.columns import evidence_of
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import word_features
from prosodic.formats.ark import Archive
from prosodic.formats.nbest import read_nbest
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, save_outcome
from prosodic.recipe.stages.trees import load_trees
from prosodic.recipe.tasks.rescore import TASK, Lists, RescoringLms, lexical_scores, prosodic_scores


def rescore(experiment: Experiment, nbest: list[Path], condition: str, out: Path) -> None:
    entries = [entry for folder in nbest for entry in read_nbest(folder)]
    models, trees = TASK.load_lm(experiment.folder / "lm"), load_trees(experiment, REFERENCE).get("prosody")
    lists, scores = {}, {}
    for split in ("dev", "test"):
        lists[split] = Lists.of(entries, experiment.transcript(split, REFERENCE))
        if not lists[split].entries:
            raise InputError(f"no list is for an utterance of {split}", "Check the ids.", path=nbest[0])
        scores[split] = _scores(experiment, split, models, trees, lists[split])
    dev, test = lists["dev"], lists["test"]
    first, oracle = (test.best(-np.array(key)) for key in ([e.rank for e in test.entries], test.errors.sum(axis=1)))
    save_outcome(out, condition, "first-best", "lm", test.outputs(first), evidence=evidence_of([]))
    save_outcome(out, condition, "oracle", "lm", test.outputs(oracle), evidence=["reference"])
    for (system, features), candidates in scores["dev"].items():
        _, weights, weight = min((*dev.tune(values), weight) for weight, values in candidates.items())
        chosen = test.chooser(scores["test"][system, features][weight])(weights)
        evidence = evidence_of(trees.names if trees and weight else [])
        details = {"evidence": evidence, "weight": weight, "weights": [min(w, 1e9) for w in weights]}
        save_outcome(out, condition, system, features, test.outputs(chosen), **details)


def _scores(
    experiment: Experiment, split: str, models: RescoringLms, trees: TreeEnsemble | None, lists: Lists
) -> dict[tuple[str, str], dict[float, Array]]:
    scores = {(system, "lm"): {0.0: values} for system, values in lexical_scores(models, lists).items()}
    if trees and lists.words.timed.any():
        scores["hmm", "lm+prosody"] = prosodic_scores(models, trees, lists, _features(experiment, split, lists))
    return scores


def _features(experiment: Experiment, split: str, lists: Lists) -> Table:
    statistics = DurationStatistics.load(experiment.durations)
    scp = experiment.work / "exp" / "frames" / f"{split}_{REFERENCE}" / "frames.scp"
    if not scp.exists():
        return word_features(Dataset(lists.words), statistics)
    archive = Archive(scp)
    matrix = lru_cache(1)(archive.matrix)
    return word_features(Dataset(lists.words), statistics, lambda key: Table(archive.names, matrix(key[1])))
