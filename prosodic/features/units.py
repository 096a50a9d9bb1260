"""Word features gathered over whole sentences."""

from collections.abc import Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.transcript import Transcript
from prosodic.features.columns import is_causal
from prosodic.features.streams import group_mean


def sentence_features(transcript: Transcript, sentences: Sequence[Array], words: Table) -> Table:
    """Each word feature at the last word; those of the word itself also at the first word and averaged."""
    lengths = np.array([len(rows) for rows in sentences])
    rows, owners = np.concatenate(sentences), np.repeat(np.arange(len(sentences)), lengths)
    first, last = rows[np.cumsum(lengths) - lengths], rows[np.cumsum(lengths) - 1]
    columns = {"duration.sentence.seconds": (transcript.end[last] - transcript.start[first]).round(4)}
    for name in words.names:
        group, family, variant = name.split(".")
        columns[f"{group}.last_{family}.{variant}"] = words[name][last]
        if is_causal(name) and not family.startswith("previous"):
            columns[f"{group}.first_{family}.{variant}"] = words[name][first]
            columns[f"{group}.mean_{family}.{variant}"] = group_mean(owners, words[name][rows], len(sentences))
    return Table.of(columns, len(sentences))
