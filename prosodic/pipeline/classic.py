"""The papers' models, the HMM and BoosTexter, as scorers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from prosodic.core.arrays import Probabilities
from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_versioned
from prosodic.core.transcript import Transcript
from prosodic.features.columns import AUDIO, PHONES, WORD_PROSODY, evidence_of
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import word_features
from prosodic.pipeline.score import Request, Scores
from prosodic.pipeline.speech import Speech

HMM, HMM_FORMAT = "hmm.json", 1


class _System(NamedTuple):
    features: Sequence[str]
    predict: Callable[[Transcript, Table], Probabilities]


class ClassicScorer:
    """Uses the richest of the folder's feature sets that the input has the evidence for."""

    def __init__(self, folder: Path) -> None:
        self._statistics = DurationStatistics.load(folder / "durations.json")
        self._systems = _hmm_systems(folder) if (folder / HMM).exists() else _boosted_systems(folder)

    def score(self, speech: Speech, evidence: list[str], request: Request) -> tuple[Scores, list[str]]:
        available = {*evidence, *([PHONES] if AUDIO in evidence else [])}
        system = next(system for system in self._systems if available.issuperset(evidence_of(system.features)))
        used = evidence_of(system.features)
        dataset = Dataset(speech.words, word_prosody=speech.word_prosody if WORD_PROSODY in used else None)
        if PHONES in used:
            words, phones = speech.aligned()
            dataset, speech = replace(dataset, transcript=words, phones=phones), replace(speech, words=words)
        posteriors = system.predict(
            speech.words, word_features(dataset, self._statistics, speech.frames if AUDIO in used else None)
        )
        if posteriors.shape[1] != 2:
            raise InputError("this model does not find sentences", "Use one trained with --task sentence.")
        return Scores({"sentence": posteriors}), used


def _hmm_systems(folder: Path) -> list[_System]:
    from prosodic.models.combination import hmm
    from prosodic.models.event_decoder import ARPA, event_decoder
    from prosodic.models.hidden_event import HiddenEventModel
    from prosodic.models.store import damage_reported
    from prosodic.models.trees import TreeEnsemble

    with damage_reported(folder / HMM):
        weights = {name: float(weight) for name, weight in read_versioned(folder / HMM, HMM_FORMAT)["weights"].items()}
    lm = HiddenEventModel.load(folder / ARPA)

    def joined(name: str) -> _System:
        trees = TreeEnsemble.load(folder / f"{name}.npz")
        return _System(trees.names, lambda words, table: hmm(event_decoder(lm, words), trees, table)(weights[name]))

    words_alone = _System((), lambda words, _: event_decoder(lm, words)(None))
    return [*(joined(name) for name in ("prosody", "pause") if name in weights), words_alone]


def _boosted_systems(folder: Path) -> list[_System]:
    from prosodic.features.lexical import boundary_grams
    from prosodic.models.boostexter import BoosTexter, Examples

    def system(model: BoosTexter) -> _System:
        names = [rule.feature for rule in model.rules if isinstance(rule.feature, str)]
        return _System(names, lambda words, table: model.posteriors(Examples(boundary_grams(words), table)))

    paths = (folder / f"{name}.npz" for name in ("lm+prosody", "lm+pause", "lm"))
    return [system(BoosTexter.load(path)) for path in paths if path.exists()]
