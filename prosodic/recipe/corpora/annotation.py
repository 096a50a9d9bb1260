"""Labels that several corpora derive in the same way."""

from collections.abc import Mapping, Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.languages.english import FILLED_PAUSES


def with_disfluency(transcript: Transcript) -> Transcript:
    """Complete a `disfluency` label that so far holds interruption points. One event a gap: a sentence end wins."""
    events = transcript.labels["disfluency"].copy()
    labelled = events != UNLABELLED
    events[(events == "fluent") & np.isin(transcript.tokens, list(FILLED_PAUSES))] = "filled-pause"
    events[labelled & (transcript.labels["sentence"] == YES)] = "sentence"
    return transcript.with_labels({"disfluency": events})


def topic_numbers(transcript: Transcript, starts: Mapping[str, Sequence[float]]) -> Array:
    """The number of the topic that each word falls in, given when each recording's topics start."""
    numbers = np.full(len(transcript), UNLABELLED, dtype=object)
    for name, rows in transcript.recordings.items():
        if name in starts:
            times = transcript.start[rows]
            times = np.where(np.isnan(times), np.fmax.accumulate(np.nan_to_num(times)), times)
            numbers[rows] = list(map(str, np.searchsorted(sorted(starts[name])[1:], times, side="right")))
    return numbers
