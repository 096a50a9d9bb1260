"""The feature table: one row a word, columns named `<group>.<family>.<variant>`."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from prosodic.core.dataset import Dataset, Table
from prosodic.core.transcript import Array, StreamKey, Transcript
from prosodic.features.duration import PHONE_FAMILIES, phone_duration_features, word_duration_features
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.pause import pause_features
from prosodic.features.rhythm import rhythm_features
from prosodic.features.timing import with_usable_times
from prosodic.features.turns import turn_features
from prosodic.features.word_prosody import word_prosody_features

PAPER_GROUPS = ("pause", "duration", "pitch", "energy")
GROUPS = (*PAPER_GROUPS, "turn")
_EVIDENCE = ("words", "times", "speakers", "phones", "word-level F0 and energy", "audio")
_LOOKS_AHEAD = re.compile("next|across|after")

FrameLookup = Callable[[StreamKey], Table]


def word_features(dataset: Dataset, statistics: DurationStatistics, frames: FrameLookup | None = None) -> Table:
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
        add(_frame_features(transcript, frames))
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


def _frame_features(transcript: Transcript, frames: FrameLookup) -> dict[str, Array]:
    from prosodic.features.energy import ENERGY_NAMES, energy_features
    from prosodic.features.pitch import PITCH_NAMES, pitch_features

    columns = {name: np.empty(len(transcript), dtype=np.float32) for name in (*PITCH_NAMES, *ENERGY_NAMES)}
    for key, rows in transcript.streams.items():
        arguments = transcript.start[rows], transcript.end[rows], frames(key)
        for name, values in (pitch_features(*arguments) | energy_features(*arguments)).items():
            columns[name][rows] = values
    return columns


def group_of(name: str) -> str:
    return name.partition(".")[0]


def in_groups(names: Iterable[str], groups: Iterable[str]) -> list[str]:
    wanted = set(groups)
    return [name for name in names if group_of(name) in wanted]


def evidence_of(names: Iterable[str], words: bool = True) -> list[str]:
    """What a model that uses these features needs to be given."""
    used = {"words"} if words else set()
    for name in names:
        group, _, rest = name.partition(".")
        if group in ("pitch", "energy"):
            used.add("word-level F0 and energy" if rest.partition(".")[2].startswith("given") else "audio")
        elif any(family in rest.partition(".")[0] for family in PHONE_FAMILIES):
            used.add("phones")
        else:
            used.add({"turn": "speakers", "lm": "words"}.get(group, "times"))
    return sorted(used, key=_EVIDENCE.index)


def is_causal(name: str) -> bool:
    """Whether the feature uses nothing after the end of its word, apart from the speaker's overall range."""
    return not _LOOKS_AHEAD.search(name.split(".")[1])
