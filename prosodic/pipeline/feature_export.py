"""The per-word prosody table of any input."""

import csv
import io
from collections.abc import Iterator

import numpy as np

from prosodic.core.cells import inert_cell
from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import word_features
from prosodic.pipeline.speech import Speech
from prosodic.tagger.runtime import DURATIONS, FAST

_BLOCK = 5000


def prosody_table(speech: Speech, durations: StrPath | None = None) -> Table:
    """A row for each word of `speech.words`. Noises are no words: theirs are undefined."""
    is_word = speech.words.tokens != ""
    spoken, statistics = speech.only(is_word), DurationStatistics.load(durations or FAST / DURATIONS)
    if spoken.audio and not spoken.audio.keys() >= spoken.words.streams.keys():
        raise InputError("only some of the inputs have audio", "Give those apart from the others.")
    phones = spoken.aligned()[1] if spoken.audio and statistics.phones else None
    dataset = Dataset(spoken.words, phones=phones, word_prosody=spoken.word_prosody)
    table = word_features(dataset, statistics, spoken.frames if spoken.audio else None)
    if spoken is speech:
        return table
    values = np.full((len(is_word), len(table.names)), np.nan, dtype=np.float32)
    values[is_word] = table.values
    return Table(table.names, values)


def format_csv(speech: Speech, table: Table) -> Iterator[str]:
    """In input order, with an empty cell for an undefined value."""
    words, order = speech.words, np.argsort(speech.input_rows)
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
