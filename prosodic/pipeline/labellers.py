"""Any folder that a recipe trained, as one thing that labels words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_json
from prosodic.core.transcript import Array
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import evidence_of, word_features
from prosodic.pipeline.inputs import Speech
from prosodic.tagger.heads import head_of
from prosodic.tagger.runtime import DESCRIPTION, Tagger


@dataclass(frozen=True)
class Labels:
    probability: Array  # that a sentence ends after each word
    evidence: list[str]
    threshold: float = 0.5
    posteriors: dict[str, Array] = field(default_factory=dict)  # of the tagger's other heads
    classes: dict[str, list[str]] = field(default_factory=dict)
    reparandum_threshold: float = 0.5


class Labeller(Protocol):
    def label(self, speech: Speech, style: str) -> Labels: ...


def load_labeller(folder: Path) -> Labeller:
    """A task's own folder stands for the best model in it."""
    for inner in (folder, folder / "tagger", folder / "hmm", folder / "boost"):
        if (inner / DESCRIPTION).exists():
            return TaggerLabeller(Tagger.load(inner))
        if (inner / "durations.json").exists() and ((inner / "hmm.json").exists() or (inner / "lm.npz").exists()):
            return ClassicLabeller(inner)
    raise InputError("no model is here", "Name exp/sentence/hmm, boost or tagger of a recipe's run.", path=folder)


def _available(speech: Speech) -> list[str]:
    transcript = speech.transcript
    timed = np.isfinite(transcript.start).any()
    has = {"words": True, "times": timed, "speakers": len(transcript.streams) > len(transcript.recordings)}
    return [name for name, present in (has | {"audio": timed and speech.audio}).items() if present]


@dataclass(frozen=True)
class TaggerLabeller:
    tagger: Tagger

    def label(self, speech: Speech, style: str) -> Labels:
        tagger, evidence, sound = self.tagger, _available(speech), None
        if not (output := tagger.output("sentence", style)):
            raise InputError("this tagger does not find sentences", "Use one trained with --task sentence.")
        if "audio" in evidence and tagger.description.audio:
            sound = word_features(Dataset(speech.transcript), tagger.encoder.statistics, speech.frames)
        elif "audio" in evidence:
            evidence.remove("audio")
        posteriors = tagger.posteriors(tagger.logits(speech.transcript), sound)
        others = {name: values for name, values in posteriors.items() if name == head_of(name)}
        thresholds = tagger.threshold(output), tagger.threshold("reparandum")
        return Labels(
            posteriors[output][:, 1], evidence, thresholds[0], others, tagger.description.outputs, thresholds[1]
        )


class ClassicLabeller:
    """The HMM or BoosTexter, with the richest of its feature sets that the input has the evidence for."""

    def __init__(self, folder: Path) -> None:
        self._statistics = DurationStatistics.load(folder / "durations.json")
        self._systems = _hmm_systems(folder) if (folder / "hmm.json").exists() else _boosted_systems(folder)

    def label(self, speech: Speech, style: str) -> Labels:
        available = {*_available(speech), *(["phones"] if speech.audio else [])}
        names, predict = next(system for system in self._systems if available.issuperset(evidence_of(system[0])))
        evidence, dataset = evidence_of(names), Dataset(speech.transcript)
        if "phones" in evidence:
            words, phones = speech.aligned()
            dataset, speech = Dataset(words, phones=phones), replace(speech, transcript=words)
        table = word_features(dataset, self._statistics, speech.frames if "audio" in evidence else None)
        posteriors = predict(speech, table)
        if posteriors.shape[1] != 2:
            raise InputError("this model does not find sentences", "Use one trained with --task sentence.")
        return Labels(posteriors[:, 1], evidence)


Systems = list[tuple[Sequence[str], Callable[[Speech, Table], Array]]]  # feature names and predictor, richest first


def _hmm_systems(folder: Path) -> Systems:
    from prosodic.models.combination import hmm
    from prosodic.models.store import damage_reported
    from prosodic.models.trees import TreeEnsemble
    from prosodic.recipe.tasks.sentence import TASK

    with damage_reported(folder / "hmm.json"):
        weights = {name: float(weight) for name, weight in read_json(folder / "hmm.json")["weights"].items()}
    lm = TASK.load_lm(folder)

    def decoder(speech: Speech) -> Callable[[Array | None], Array]:
        return TASK.decoder(lm, TASK.units(speech.transcript, {}))

    def joined(name: str) -> tuple[Sequence[str], Callable[[Speech, Table], Array]]:
        trees = TreeEnsemble.load(folder / f"{name}.npz")
        return trees.names, lambda speech, table: hmm(decoder(speech), trees, table)(weights[name])

    return [*(joined(name) for name in ("prosody", "pause") if name in weights), ((), lambda s, _: decoder(s)(None))]


def _boosted_systems(folder: Path) -> Systems:
    from prosodic.features.lexical import boundary_grams
    from prosodic.models.boostexter import BoosTexter, Examples

    def system(model: BoosTexter) -> tuple[Sequence[str], Callable[[Speech, Table], Array]]:
        names = [rule.feature for rule in model.rules if isinstance(rule.feature, str)]
        return names, lambda speech, table: model.posteriors(Examples(boundary_grams(speech.transcript), table))

    paths = (folder / f"{name}.npz" for name in ("lm+prosody", "lm+pause", "lm"))
    return [system(BoosTexter.load(path)) for path in paths if path.exists()]
