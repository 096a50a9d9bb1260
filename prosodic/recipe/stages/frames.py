"""Stages 2 and 3: frames for each utterance, and the feature table of a data directory."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from prosodic.core.dataset import Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.files import read_json, write_json
from prosodic.core.progress import progress
from prosodic.features.columns import COLUMNS, GROUPS, chosen, in_groups, matches
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import FrameLookup, word_features
from prosodic.formats.ark import Archive, Matrix, write_archive, write_word_table
from prosodic.formats.datadir import read_datadir
from prosodic.formats.keyed import utterance_id
from prosodic.formats.settings import read_settings
from prosodic.recipe.stages.experiment import REFERENCE
from prosodic.recipe.stages.own_features import own_features


@dataclass(frozen=True)
class FeatureSettings:
    groups: str = ",".join(GROUPS)


def make_frames(data: Path, scp: Path, configs: list[str], kaldi_pitch: Path | None) -> None:
    from prosodic.speech.audio import AudioSource
    from prosodic.speech.frames import FRAME_NAMES, FrameSettings, frames_from_kaldi_pitch, stream_frames

    dataset, settings = read_datadir(data), read_settings(FrameSettings(), configs)
    transcript, tracked = dataset.transcript, Archive(kaldi_pitch) if kaldi_pitch else None

    def matrices() -> Iterator[Matrix]:
        for key, rows in progress(transcript.streams.items()):
            name, spans = utterance_id(key), np.column_stack([transcript.start[rows], transcript.end[rows]])
            if tracked:
                values = frames_from_kaldi_pitch(tracked.matrix(name), spans, settings).values
                yield name, len(values), [values]
            elif key in dataset.audio:
                with stream_frames(AudioSource.from_wav_scp(dataset.audio[key]), spans, settings) as (count, blocks):
                    yield name, count, blocks
            else:
                raise InputError("there is no wav.scp", "Frames need audio.", path=data)

    write_archive(scp, FRAME_NAMES, matrices())


def estimate_durations(train: Path, out: Path) -> None:
    dataset = read_datadir(train)
    DurationStatistics.estimate(dataset.transcript, dataset.phones).save(out)


def stored_frames(scp: Path) -> FrameLookup:
    archive = Archive(scp)
    return lambda key: Table(archive.names, archive.matrix(utterance_id(key)))


def estimate_pitch(data: Path, frames: Path, out: Path) -> None:
    """Over the whole data directory, so that the features do not depend on how it is split among jobs."""
    from prosodic.features.pitch import pitch_range

    words, lookup, by_speaker = read_datadir(data).transcript, stored_frames(frames), defaultdict(list)
    for key, rows in words.streams.items():
        by_speaker[key[1]].append((key, rows))
    ranges = {
        speaker: pitch_range((words.start[rows], words.end[rows], lookup(key)) for key, rows in streams)
        for speaker, streams in by_speaker.items()
    }
    write_json(out, ranges, indent=None)


@dataclass(frozen=True)
class FeatureChoice:
    own: Path | None  # a researcher's table
    condition: str
    include: str
    exclude: str


def make_features(
    data: Path,
    durations: Path,
    frames: Path | None,
    pitch: Path | None,
    scp: Path,
    configs: list[str],
    choice: FeatureChoice,
) -> None:
    groups = read_settings(FeatureSettings(), configs).groups.split(",")
    if unknown := set(groups) - set(GROUPS):
        raise InputError(f"no feature group named {min(unknown)!r}", f"Choose from {', '.join(GROUPS)}.")
    dataset, statistics = read_datadir(data), DurationStatistics.load(durations)
    lookup, ranges = stored_frames(frames) if frames else None, read_json(pitch) if pitch else None
    own = own_features(choice.own, choice.condition) if choice.own else None

    def tables() -> Iterator[tuple[Dataset, Table]]:
        for rows in progress(_batches(dataset)):
            table = word_features(part := dataset.take(rows), statistics, lookup, ranges)
            table = table.select(in_groups(table.names, groups))
            if own:
                added = own(part.transcript)
                table = Table((*table.names, *added.names), np.hstack([table.values, added.values]))
            _check_patterns(choice, table.names)
            yield part, table.select(chosen(table.names, choice.include, choice.exclude))

    write_word_table(scp, ((part.transcript, table) for part, table in tables()))


def _check_patterns(choice: FeatureChoice, present: tuple[str, ...]) -> None:
    """A misspelt name would change nothing, and the experiment would seem to show that the feature does not matter."""
    if choice.condition == REFERENCE:
        for pattern in filter(None, f"{choice.include},{choice.exclude}".split(",")):
            if not any(matches(name, pattern) for name in (*COLUMNS, *present)):
                raise InputError(f"no feature is named {pattern!r}", "See docs/features.md for the names.")


def _batches(dataset: Dataset, words: int = 200_000) -> list[np.ndarray]:
    """Whole recordings, so many words at a time: the full table of a large corpus need not fit in memory."""
    recordings = list(dataset.transcript.recordings.values())
    batch = np.cumsum(list(map(len, recordings))) // words
    return [np.concatenate([recordings[i] for i in np.flatnonzero(batch == number)]) for number in np.unique(batch)]
