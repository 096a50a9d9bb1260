"""The per-word prosody table of any input."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from prosodic.core.dataset import Dataset, Table
from prosodic.core.files import StrPath
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import word_features
from prosodic.pipeline.inputs import Speech
from prosodic.recipe.report.grid import inert_cell
from prosodic.tagger.runtime import SHIPPED

_BLOCK = 5000


def prosody_table(speech: Speech, durations: StrPath | None = None) -> Table:
    """A row for each word of `speech.transcript`. Noises are no words: theirs are undefined."""
    spoken = np.flatnonzero(speech.transcript.tokens != "")
    statistics = DurationStatistics.load(durations or SHIPPED / "durations.json")
    dataset = Dataset(speech.transcript if len(spoken) == len(speech.transcript) else speech.transcript.take(spoken))
    if speech.audio and statistics.phones:
        dataset = Dataset(dataset.transcript, phones=speech.aligned()[1])
    table = word_features(dataset, statistics, speech.frames if speech.audio else None)
    if dataset.transcript is speech.transcript:
        return table
    values = np.full((len(speech.transcript), len(table.names)), np.nan, dtype=np.float32)
    values[spoken] = table.values
    return Table(table.names, values)


def format_csv(speech: Speech, table: Table) -> Iterator[str]:
    """In input order, with an empty cell for an undefined value."""
    words, order = speech.transcript, np.argsort(speech.input_rows)
    yield ",".join(["recording", "speaker", "word", "start", "end", *table.names]) + "\n"
    template = ",%.3f,%.3f" + ",%.5g" * len(table.names) + "\n"
    for rows in np.array_split(order, len(order) // _BLOCK + 1):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="")
        numbers = np.column_stack([words.start[rows], words.end[rows], table.values[rows]]).tolist()
        for row, values in zip(rows, numbers, strict=True):
            writer.writerow(inert_cell(" ".join(c[row].split())) for c in (words.recording, words.speaker, words.word))
            text.write((template % tuple(values)).replace("nan", ""))
        yield text.getvalue()
