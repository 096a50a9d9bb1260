"""Stage 8, training: a tagger from one or more data directories, optionally taught by a larger one."""

import importlib.util
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from prosodic.core.dataset import Table
from prosodic.core.errors import InputError
from prosodic.core.files import atomic_open
from prosodic.core.labels import CLASSES, STYLES
from prosodic.core.transcript import Array, Transcript
from prosodic.features.table import evidence_of
from prosodic.formats.ark import Archive
from prosodic.formats.datadir import read_datadir
from prosodic.recipe.tasks.registry import find_task
from prosodic.tagger.audio_head import AudioHead
from prosodic.tagger.heads import learnable_outputs
from prosodic.tagger.runtime import NETWORK, Tagger
from prosodic.tagger.settings import TaggerSettings

_TEACHER_MARGIN = 4


def for_task(settings: TaggerSettings, name: str) -> TaggerSettings:
    task = find_task(name)
    window = settings.copy_window or task.tagger_copy_window
    return replace(settings, heads=task.tagger_heads, given_sentences=task.tagger_reads_sentences, copy_window=window)


def train_tagger(
    train: Sequence[tuple[str, float, Path]],
    dev: Sequence[tuple[str, Path]],
    settings: TaggerSettings,
    teacher_dir: Path | None,
    out: Path,
) -> None:
    """`train` holds the style, share and data directory of each source. A share of 0 is its millions of words."""
    if not all(importlib.util.find_spec(name) for name in ("torch", "transformers", "onnx")):
        remedy = f"Run: {shlex.quote(sys.executable)} -m pip install 'prosodic-speech[train]'"
        raise InputError("training a tagger needs torch, transformers and onnx", remedy)
    from prosodic.tagger.train.export import quantise
    from prosodic.tagger.train.fit import Labelled, fit_tagger

    if unknown := {source[0] for source in train}.union(source[0] for source in dev) - set(STYLES):
        raise InputError(f"no style named {min(unknown)!r}", f"Choose from {', '.join(STYLES)}.")
    sources = [
        Labelled(words := read_datadir(path).transcript, style, share or len(words) / 1e6)
        for style, share, path in train
    ]
    if teacher_dir is not None:
        quantise(teacher_dir / NETWORK, fast := out / "checkpoint.teacher.onnx", "MatMul")
        teacher = Tagger.load(teacher_dir, fast)
        teacher.description.margin = _TEACHER_MARGIN
        outputs = learnable_outputs(
            [(source.transcript, source.style) for source in sources], settings.heads.split(",")
        )
        if teacher.description.outputs != outputs:
            raise InputError("the teacher has other outputs", "Train both on the same sources.", path=teacher_dir)
        sources = [
            replace(source, teacher=_taught(teacher, source.transcript, out / f"checkpoint.teacher{number}.npy"))
            for number, source in enumerate(sources)
        ]
    fit_tagger(sources, [Labelled(read_datadir(path).transcript, style) for style, path in dev], settings, out)


def _taught(teacher: Tagger, transcript: Transcript, cache: Path) -> Array:
    if not cache.exists():
        posteriors = np.hstack(list(teacher.posteriors(teacher.logits(transcript)).values()))
        with atomic_open(cache, "wb") as file:
            np.save(file, posteriors.astype(np.float16))
    lesson: Array = np.load(cache, allow_pickle=False)
    return lesson


def fit_audio_head(folder: Path, style: str, train: Sequence[Path], dev: Sequence[Path]) -> None:
    """`train` and `dev` are each a data directory and its feature folder. Without audio features nothing changes."""
    tagger = Tagger.load(folder)
    output = tagger.output("sentence", style)
    names = [name for name in Archive(train[1] / "feats.scp").names if "audio" in evidence_of([name])]
    if not names or not output:
        return

    def examples(data: Path, features: Path) -> tuple[Table, Array, Array]:
        transcript = read_datadir(data).transcript
        truth, odds = (
            transcript.label_codes("sentence", CLASSES["sentence"]),
            tagger.posteriors(tagger.logits(transcript)),
        )
        logit = np.diff(np.log(odds[output] + 1e-12))[:, 0]
        table = Archive(features / "feats.scp").word_table(transcript, names)
        return table.take(truth >= 0), logit[truth >= 0], truth[truth >= 0]

    tagger.description.audio = AudioHead.fit(examples(*train), examples(*dev)).columns
    tagger.save(folder)
