"""Time BoosTexter against icsiboost on the same rows and features, one thread each."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Dataset
from prosodic.core.files import write_text
from prosodic.core.labels import CLASSES
from prosodic.features.columns import in_groups
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.lexical import boundary_grams
from prosodic.features.table import word_features
from prosodic.formats.datadir import read_datadir
from prosodic.models.boostexter import LEAST_GRAM_COUNT, BoosTexter, Examples

SENTENCE = CLASSES["sentence"]
DURATIONS = ("duration.word.seconds", "duration.word.z", "duration.next_word.seconds")
Labelled = tuple[Examples, Array]


def compare(train_dir: Path, test_dir: Path, rounds: int = 100) -> list[dict[str, Any]]:
    """A row for each system, with the test error after exactly `rounds` rounds on N-grams, pauses and durations.

    Both track the test error as they train. Our time includes all set-up; icsiboost's leaves out reading its files.
    """
    datasets = read_datadir(train_dir), read_datadir(test_dir)
    statistics = DurationStatistics.estimate(datasets[0].transcript)
    train, test = (_examples(dataset, statistics) for dataset in datasets)
    systems = {"prosodic": _ours} | ({"icsiboost": _icsiboost} if shutil.which("icsiboost") else {})
    rows = []
    for system, run in systems.items():
        seconds, error = run(train, test, rounds)
        rows.append(
            {"system": system, "rows": len(train[1]), "rounds": rounds}
            | {"cpu_ms_per_round": round(1000 * seconds / rounds, 2), "error": round(100 * error, 2)}
        )
    return rows


def _examples(dataset: Dataset, statistics: DurationStatistics) -> Labelled:
    table, labels = word_features(dataset, statistics), dataset.transcript.label_codes("sentence", SENTENCE)
    table = table.select([*in_groups(table.names, ["pause"]), *DURATIONS])
    return Examples(boundary_grams(dataset.transcript), table).take(np.flatnonzero(labels >= 0)), labels[labels >= 0]


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _ours(train: Labelled, test: Labelled, rounds: int) -> tuple[float, float]:
    BoosTexter.train(*train, *test, SENTENCE, max_rounds=1)  # compile, or load compiled code, outside the timing
    started = _cpu_seconds()
    model = BoosTexter.train(*train, *test, SENTENCE, max_rounds=rounds, patience=rounds)
    return _cpu_seconds() - started, float(model.dev_errors[-1])


def _icsiboost(train: Labelled, test: Labelled, rounds: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "sentence")
        _write_c45(stem, ".data", *train)
        _write_c45(stem, ".test", *test)
        command = ["icsiboost", "-S", str(stem), "--jobs", "1", "--cutoff", str(LEAST_GRAM_COUNT)]
        started = _cpu_seconds()
        subprocess.run([*command, "--dryrun"], check=True, capture_output=True)
        loaded = _cpu_seconds()
        log = subprocess.run([*command, "-n", str(rounds)], check=True, capture_output=True, text=True).stdout
        return _cpu_seconds() - loaded - (loaded - started), float(log.rpartition("test=")[2].split()[0])


def _write_c45(stem: Path, suffix: str, examples: Examples, labels: Array) -> None:
    """A text column for each N-gram template, whose one word is the N-gram, then the continuous columns."""
    grams, table = examples.grams, examples.table
    assert grams is not None and table is not None
    named = [grams.gram(column) for column in range(len(grams.keys))]
    template = np.array([grams.templates.index(gram[0]) for gram in named])
    spelling = np.array(["_".join(["g", *gram[1:]]) for gram in named], dtype=object)
    words = np.full((len(labels), len(grams.templates)), "?", dtype=object)
    rows, columns = grams.presence.nonzero()
    words[rows, template[columns]] = spelling[columns]
    numbers = np.where(np.isnan(table.values), "?", table.values.astype(str))
    fields = np.column_stack([words, numbers, np.array(SENTENCE)[labels]])
    write_text(stem.with_suffix(suffix), "".join(", ".join(row) + ".\n" for row in fields.tolist()))
    kinds = ["text"] * len(grams.templates) + ["continuous"] * len(table.names)
    lines = [", ".join(SENTENCE), *(f"column{index}: {kind}" for index, kind in enumerate(kinds))]
    write_text(stem.with_suffix(".names"), "".join(line + ".\n" for line in lines))
