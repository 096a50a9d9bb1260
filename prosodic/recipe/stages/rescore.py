"""Stage 6 for rescoring: weights are tuned on the dev lists and applied to the test lists."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from prosodic.core.arrays import Array, Integers, factorise
from prosodic.core.errors import InputError
from prosodic.features.columns import evidence_of
from prosodic.features.units import sentence_features
from prosodic.formats.nbest import read_nbest
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.stages.experiment import REFERENCE, Experiment, Sample, save_outcome
from prosodic.recipe.stages.hypotheses import HypothesisFeatures
from prosodic.recipe.stages.trees import SelectionSettings, choose_features, load_trees
from prosodic.recipe.tasks import dialog_act
from prosodic.recipe.tasks.nbest_lists import Lists
from prosodic.recipe.tasks.rescore import TASK, RescoringLms, sentence_acts
from prosodic.recipe.tasks.task import Priors, Units

_PROSODY_WEIGHTS = (0.25, 0.5, 1.0)


class _Models(NamedTuple):
    lms: RescoringLms
    event_trees: TreeEnsemble | None
    act_priors: Priors
    act_trees: TreeEnsemble | None


class _Rescorer(NamedTuple):
    system: str
    features: str
    evidence: list[str]
    scores: dict[float, Array]  # of each hypothesis, for each weight of prosody


def rescore(experiment: Experiment, nbest: list[Path], condition: str, out: Path) -> None:
    entries = [entry for folder in nbest for entry in read_nbest(folder)]
    lists = {split: Lists.of(entries, experiment.transcript(split, REFERENCE)) for split in ("dev", "test")}
    if empty := [split for split, own in lists.items() if not own.entries]:
        raise InputError(f"no list is for an utterance of {empty[0]}", "Check the ids.", path=nbest[0])
    dev, test = lists.values()
    save_outcome(out, condition, "first-best", "lm", test.outputs(test.first_best()), evidence=evidence_of([]))
    save_outcome(
        out, condition, "oracle", "lm", test.outputs(test.best(-test.errors.sum(axis=1))), evidence=["reference"]
    )

    event_trees = load_trees(experiment, REFERENCE).get("prosody")
    models = _Models(TASK.load_lm(experiment.folder / "lm"), event_trees, *_act_models(experiment))
    rescorers = (_rescorers(models, own, HypothesisFeatures(experiment, split)) for split, own in lists.items())
    for on_dev, on_test in zip(*rescorers, strict=False):  # those with prosody come last, and need times in both
        _, weights, weight = min((*dev.tune(scores), weight) for weight, scores in on_dev.scores.items())
        chosen = test.chooser(on_test.scores[weight])(weights)
        details = {"evidence": on_test.evidence, "weight": weight, "weights": [min(w, 1e9) for w in weights]}
        save_outcome(out, condition, on_test.system, on_test.features, test.outputs(chosen), **details)


def _act_models(experiment: Experiment) -> tuple[Priors, TreeEnsemble | None]:
    """The acts in the order of their language models, and trees that tell them apart by a sentence's prosody."""
    words = experiment.sample("train", REFERENCE)
    sentences, acts = sentence_acts(words.units.transcript)
    codes, names = factorise(acts)
    priors = dict(zip(names, (np.bincount(codes) / len(codes)).tolist(), strict=True))
    units = Units(words.units.transcript, priors, codes, sentences)
    train = Sample(dialog_act.TASK, units, words.archive.narrowed(words.word_columns))
    if len(names) < 2 or not train.word_columns:
        return priors, None
    chosen = choose_features(train, train, SelectionSettings(subset_search=False))["prosody"]
    return priors, TreeEnsemble.train(train.table(chosen), train.timed_labels, names, seed=experiment.task.seed)


def _rescorers(models: _Models, lists: Lists, features: HypothesisFeatures) -> Iterator[_Rescorer]:
    words, lattice = evidence_of([]), models.lms.model.lattice(lists.sentences)
    by_act, priors = models.lms.by_act(lists.sentences), np.log(list(models.act_priors.values()))
    mixed = logsumexp(by_act + priors, axis=1)
    true_acts = _true_acts(lists, list(models.act_priors))[lists.segment]
    known = np.where(true_acts >= 0, by_act[np.arange(len(by_act)), true_acts], mixed)
    yield _Rescorer("ngram", "lm", words, {0: models.lms.plain.log_probabilities(lists.sentences)})
    yield _Rescorer("act-lm", "lm", words, {0: mixed})
    yield _Rescorer("true-act", "lm", [*words, "reference"], {0: known})
    yield _Rescorer("hmm", "lm", words, {0: lattice.log_evidence()})
    if not lists.words.timed.any():
        return
    if trees := models.event_trees:
        events = _event_likelihoods(trees, lists, features)
        scores = {weight: lattice.log_evidence(weight * events) for weight in _PROSODY_WEIGHTS}
        yield _Rescorer("hmm", "lm+prosody", evidence_of(trees.names), scores)
    if trees := models.act_trees:
        acts = _act_likelihoods(trees, lists, features)[lists.segment]
        scores = {weight: logsumexp(by_act + priors + weight * acts, axis=1) for weight in _PROSODY_WEIGHTS}
        yield _Rescorer("act-lm", "lm+prosody", evidence_of(trees.names), scores)


def _true_acts(lists: Lists, names: list[str]) -> Integers:
    """For each segment, the act of most of its reference words, or -1."""
    sentences, acts = sentence_acts(lists.reference)
    by_word = np.empty(len(lists.reference), dtype=object)
    by_word[np.concatenate(sentences)] = np.repeat(acts, list(map(len, sentences)))
    commonest = (Counter(by_word[rows]).most_common(1)[0][0] if len(rows) else None for rows in lists.said)
    return np.array([names.index(act) if act in names else -1 for act in commonest])


def _event_likelihoods(trees: TreeEnsemble, lists: Lists, features: HypothesisFeatures) -> Array:
    likelihoods = np.zeros((len(lists.words), len(trees.classes)))
    for rows, table in features.batches(lists.words):
        likelihoods[rows] = trees.log_likelihoods(table)
    likelihoods[lists.words.neighbour(1) < 0] = 0  # what follows a segment is unknown
    return likelihoods


def _act_likelihoods(trees: TreeEnsemble, lists: Lists, features: HypothesisFeatures) -> Array:
    """For each segment, from the prosody of its first best, so that all its hypotheses mix the acts alike."""
    words, segments = lists.first_best_streams()
    spoken = [number for number, rows in enumerate(segments) if len(rows)]
    table = sentence_features(words, [segments[number] for number in spoken], features.table(words))
    likelihoods = np.zeros((len(segments), len(trees.classes)))
    likelihoods[spoken] = trees.log_likelihoods(table)
    return likelihoods
