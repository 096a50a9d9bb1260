"""The feature table: one row a word, columns named `<group>.<family>.<variant>`."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.dataset import Dataset, Table
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.features.duration import phone_duration_features, word_duration_features
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.pause import pause_features
from prosodic.features.rhythm import rhythm_features
from prosodic.features.timing import with_usable_times
from prosodic.features.turns import turn_features
from prosodic.features.word_prosody import word_prosody_features

FrameLookup = Callable[[StreamKey], Table]
PitchRanges = Mapping[str, Sequence[float]]  # by speaker


def word_features(
    dataset: Dataset,
    statistics: DurationStatistics,
    frames: FrameLookup | None = None,
    ranges: PitchRanges | None = None,
) -> Table:
    """Every feature that the evidence at hand allows. None depends on a label."""
    transcript = with_usable_times(dataset.transcript)
    columns: dict[str, Array] = {}

    def add(group: dict[str, Array]) -> None:  # in single precision at once, to lower the peak of memory
        columns.update((name, values.astype(np.float32, copy=False)) for name, values in group.items())

    add(pause_features(transcript))
    add(durations := word_duration_features(transcript, statistics))
    lengthening = durations["duration.word.z"]
    del durations
    add(rhythm_features(transcript, lengthening))
    if dataset.phones is not None:
        add(phone_duration_features(transcript, dataset.phones, statistics))
    if frames is not None:
        add(frame_features(transcript, frames, ranges))
    elif dataset.word_prosody is not None:
        add(word_prosody_features(transcript, dataset.word_prosody))
    add(turn_features(transcript))
    return Table.of(columns, len(transcript))


def timing_columns(transcript: Transcript, statistics: DurationStatistics) -> Iterator[tuple[str, Array]]:
    """The table's pause, word duration and turn columns, a group at a time to save memory."""
    transcript = with_usable_times(transcript)
    yield from pause_features(transcript).items()
    yield from word_duration_features(transcript, statistics).items()
    yield from turn_features(transcript).items()


def frame_features(transcript: Transcript, frames: FrameLookup, ranges: PitchRanges | None = None) -> dict[str, Array]:
    from prosodic.features.energy import ENERGY_NAMES, energy_features
    from prosodic.features.pitch import PITCH_NAMES, pitch_features

    columns = {name: np.empty(len(transcript), dtype=np.float32) for name in (*PITCH_NAMES, *ENERGY_NAMES)}
    for key, rows in transcript.streams.items():
        arguments = transcript.start[rows], transcript.end[rows], frames(key)
        pitch = pitch_features(*arguments, ranges.get(key[1], ()) if ranges else ())
        for name, values in (pitch | energy_features(*arguments)).items():
            columns[name][rows] = values
    return columns
