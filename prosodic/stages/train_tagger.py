"""Stage 8, training: a tagger from one or more data directories, optionally taught by a larger one."""

import importlib.util
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from prosodic.errors import InputError
from prosodic.files import atomic_open
from prosodic.formats.datadir import read_datadir
from prosodic.models.tagger.heads import STYLES, learnable_outputs
from prosodic.models.tagger.runtime import Tagger
from prosodic.models.tagger.settings import TaggerSettings
from prosodic.transcript import Array, Transcript

_TEACHER_MARGIN = 4


def train_tagger(
    train: Sequence[tuple[str, float, Path]],
    dev: Sequence[tuple[str, Path]],
    settings: TaggerSettings,
    teacher_dir: Path | None,
    out: Path,
) -> None:
    """`train` holds the style, the share of training words and the data directory of each source."""
    if not all(importlib.util.find_spec(name) for name in ("torch", "transformers", "onnx")):
        raise InputError("training a tagger needs torch, transformers and onnx", 'Run: pip install ".[train]"')
    from prosodic.models.tagger.fit import Labelled, fit_tagger

    if unknown := {source[0] for source in (*train, *dev)} - set(STYLES):
        raise InputError(f"no style named {min(unknown)!r}", f"Choose from {', '.join(STYLES)}.")
    sources = [(read_datadir(path).transcript, style) for style, _, path in train]
    taught: list[Array | None] = [None] * len(train)
    if teacher_dir is not None:
        teacher = Tagger.load(teacher_dir, fast=True)
        teacher.description.margin = _TEACHER_MARGIN
        if teacher.description.outputs != learnable_outputs(sources, settings.heads.split(",")):
            raise InputError("the teacher has other outputs", "Train both on the same sources.", path=teacher_dir)
        taught = [_taught(teacher, words, out / f"checkpoint.teacher{i}.npy") for i, (words, _) in enumerate(sources)]
    train_sets = [Labelled(*source, spec[1], lesson) for source, spec, lesson in zip(sources, train, taught, strict=True)]
    fit_tagger(train_sets, [Labelled(read_datadir(path).transcript, style) for style, path in dev], settings, out)


def _taught(teacher: Tagger, transcript: Transcript, cache: Path) -> Array:
    if not cache.exists():
        posteriors = np.hstack(list(teacher.posteriors(teacher.logits(transcript)).values()))
        with atomic_open(cache, "wb") as file:
            np.save(file, posteriors.astype(np.float16))
    lesson: Array = np.load(cache, allow_pickle=False)
    return lesson
