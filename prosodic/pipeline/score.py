"""The third step: the posteriors of each head. Only this step knows the model."""

import os
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import compress
from pathlib import Path
from typing import Protocol

import numpy as np

from prosodic.core.arrays import Mask, Probabilities
from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.features.columns import AUDIO, SPEAKERS, TIMES, WORD_PROSODY, WORDS, evidence_of
from prosodic.features.pause import pause_after
from prosodic.features.table import frame_features
from prosodic.features.timing import with_usable_times
from prosodic.pipeline.speech import Speech
from prosodic.pipeline.weighing import WEIGHING, Weighing
from prosodic.tagger.description import DESCRIPTION
from prosodic.tagger.runtime import FAST, SHIPPED, Tagger

SHIPPED_MODELS = ("default", "fast")
_FEWEST_TO_MISS_PAUSES = 30  # words


@dataclass
class Scores:
    """By head, with a row for every word. A row that was not scored is all zero."""

    posteriors: dict[str, Probabilities] = field(default_factory=dict)
    classes: dict[str, list[str]] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    evidence: dict[str, list[str]] = field(default_factory=dict)  # by recording

    def of(self, head: str, name: int = 1) -> Probabilities:
        """The probability of one class of a head; 0 if the model lacks the head."""
        if head in self.posteriors:
            return self.posteriors[head][:, name]
        return np.zeros(len(self.posteriors["sentence"]), dtype=np.float32)

    def threshold(self, head: str) -> float:
        return self.thresholds.get(head, 0.5)


class Scorer(Protocol):
    def score(self, speech: Speech, evidence: list[str], request: "Request") -> tuple[Scores, list[str]]:
        """For recordings that all offer this evidence. Also says which of it was used."""


@dataclass(frozen=True)
class Request:
    style: str
    heads: Collection[str]
    jobs: int = 1
    live: StreamKey | None = None  # the one stream that is wanted, of speech that goes on


@dataclass(frozen=True)
class Model:
    folder: Path
    scorer: Scorer
    english_only: bool  # a user's own model may be for any language

    @property
    def tagger(self) -> Tagger | None:
        return self.scorer.tagger if isinstance(self.scorer, TaggerScorer) else None

    @cached_property
    def weighing(self) -> Weighing:
        """Any model's probabilities are calibrated, so one that has no weighing of its own takes the fast model's."""
        if (self.folder / WEIGHING).exists():
            return Weighing.load(self.folder)
        return replace(Weighing.load(FAST), may_overrule=False)


def load_model(name: StrPath | None) -> Model:
    """A shipped model's name, or a folder. A task's own folder stands for the best model in it."""
    if name is None or name in SHIPPED_MODELS:
        return _shipped(os.fspath(name or SHIPPED_MODELS[0]))
    for folder in (Path(name, inner) for inner in ("", "tagger", "hmm", "boost")):
        if (folder / DESCRIPTION).exists():
            return Model(folder, TaggerScorer(Tagger.load(folder)), False)
        if (folder / "durations.json").exists() and ((folder / "hmm.json").exists() or (folder / "lm.npz").exists()):
            from prosodic.pipeline.classic import ClassicScorer

            return Model(folder, ClassicScorer(folder), False)
    raise InputError(
        "no model is here", "Name default, fast, or exp/sentence/hmm, boost or tagger of a run.", path=name
    )


@cache
def _shipped(name: str) -> Model:
    return Model(SHIPPED / name, TaggerScorer(Tagger.load(SHIPPED / name)), True)


def score(model: Model, speech: Speech, wanted: Mask, request: Request) -> Scores:
    """Of the `wanted` words. The model sees no other, so noises and bare marks move no boundary."""
    whole = Scores({"sentence": np.zeros((len(wanted), 2), dtype=np.float32)})
    spoken, rows = speech.only(wanted), np.flatnonzero(wanted)
    offered = _offered(spoken)
    for evidence in dict.fromkeys(offered):
        alike = np.array([own == evidence for own in offered], dtype=bool)[spoken.words.recording_codes]
        part = spoken.only(alike)
        found, used = model.scorer.score(part, list(evidence), request)
        for head, values in found.posteriors.items():
            if len(values) == len(wanted):
                whole.posteriors[head] = values
            else:
                whole.posteriors.setdefault(head, np.zeros((len(wanted), values.shape[1]), dtype=np.float32))
                whole.posteriors[head][rows[alike]] = values
        whole.classes, whole.thresholds, whole.spellings = found.classes, found.thresholds, found.spellings
        whole.evidence |= dict.fromkeys(part.words.recordings, used)
        if not request.live:
            _tell_what_is_missing(part.words, evidence, used)
    return whole


def _offered(speech: Speech) -> list[tuple[str, ...]]:
    """The evidence of each recording."""
    words = speech.words
    codes, heard = words.recording_codes, {name for name, _ in speech.audio}
    timed = np.bincount(codes, np.isfinite(words.start)) > 0
    speakers = np.bincount(codes[[rows[0] for rows in words.streams.values()]]) > 1
    given = np.zeros_like(timed)
    if speech.word_prosody:
        given = np.bincount(codes, np.isfinite(speech.word_prosody.values).any(axis=1)) > 0
    audible = timed & np.array([name in heard for name in words.recordings], dtype=bool)
    present = np.column_stack([timed, speakers, given, audible]).tolist()
    return [(WORDS, *compress((TIMES, SPEAKERS, WORD_PROSODY, AUDIO), row)) for row in present]


def _tell_what_is_missing(words: Transcript, offered: Sequence[str], used: Sequence[str]) -> None:
    if AUDIO in offered and AUDIO not in used:
        warnings.warn("this model takes no pitch or energy from the audio", stacklevel=1)
    if TIMES in used:
        pause, codes = pause_after(with_usable_times(words)), words.recording_codes
        gapless = (np.bincount(codes, np.isfinite(pause)) >= _FEWEST_TO_MISS_PAUSES) & (
            np.bincount(codes, pause > 0.005) == 0
        )
        if gapless.any():
            name = list(words.recordings)[gapless.argmax()] or "the input"
            warnings.warn(f"{name}: the times have no gaps, so pauses were not available", stacklevel=1)


@dataclass(frozen=True)
class TaggerScorer:
    tagger: Tagger

    def score(self, speech: Speech, evidence: list[str], request: Request) -> tuple[Scores, list[str]]:
        tagger, shape = self.tagger, self.tagger.description
        outputs = {head: name for head in request.heads if (name := tagger.output(head, request.style))}
        if "sentence" not in outputs:
            raise InputError("this tagger does not find sentences", "Use one trained with --task sentence.")
        hears = AUDIO in evidence and any(AUDIO in evidence_of(head.columns) for head in shape.audio.values())
        sound = heard_features(speech, bool(request.live)) if hears else None
        logits = tagger.logits(speech.words, jobs=request.jobs, live=request.live)
        found = tagger.posteriors(logits, sound, list(outputs.values()))
        scores = Scores(
            {head: found[name] for head, name in outputs.items()},
            {head: shape.outputs[name] for head, name in outputs.items()},
            {head: tagger.threshold(name) for head, name in outputs.items()},
            shape.spellings,
        )
        return scores, [name for name in evidence if name != WORD_PROSODY and (name != AUDIO or hears)]


def heard_features(speech: Speech, quiet: bool = False) -> Table:
    """Pitch and energy, where the speech has audio."""
    words = with_usable_times(speech.words)
    table = Table.of(frame_features(words, speech.frames), len(words))
    voiced = np.bincount(words.recording_codes, np.isfinite(table["pitch.word_mean.raw_hz"])) > 0
    if not voiced.all() and not quiet:
        name = list(words.recordings)[voiced.argmin()] or "the input"
        warnings.warn(f"{name}: the audio has no voiced frame under the words, so it gives no pitch", stacklevel=1)
    return table
