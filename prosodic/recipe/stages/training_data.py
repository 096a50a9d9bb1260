"""Data directories as the sources of a neural training."""

import importlib.util
import math
import shlex
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.labels import STYLES
from prosodic.formats.datadir import read_datadir
from prosodic.recipe.tasks.registry import find_task
from prosodic.tagger.heads import HEADS
from prosodic.tagger.settings import TaggerSettings
from prosodic.tagger.train.sources import Source


def require_training_extra() -> None:
    if not all(importlib.util.find_spec(name) for name in ("torch", "transformers", "onnx")):
        remedy = f"Run: {shlex.quote(sys.executable)} -m pip install 'prosodic-speech[train]'"
        raise InputError("training a tagger needs torch, transformers and onnx", remedy)


def read_source(data: Path, style: str, share: float = 0, without: Collection[str] = ()) -> Source:
    """A share of 0 stands for the data's millions of words."""
    if style not in STYLES:
        raise InputError(f"no style named {style!r}", f"Choose from {', '.join(STYLES)}.")
    if unknown := set(without) - {"times", *HEADS}:
        raise InputError(f"no head named {min(unknown)!r}", f"Choose from times, {', '.join(HEADS)}.")
    words = read_datadir(data).transcript
    words = words.without_times() if "times" in without else words
    return Source(words, style, share or len(words) / 1e6, frozenset(without))


def read_dev(data: Path, style: str, most_words: int) -> Source:
    """The opening of each recording, so that no one corpus sets the thresholds."""
    source = read_source(data, style)
    kept = min(most_words / max(len(source.transcript), 1), 1)
    openings = [rows[: math.ceil(kept * len(rows))] for rows in source.transcript.recordings.values()]
    return replace(source, transcript=source.transcript.take(np.concatenate(openings)))


def for_task(settings: TaggerSettings, name: str) -> TaggerSettings:
    return replace(settings, **find_task(name).tagger_settings(settings))
