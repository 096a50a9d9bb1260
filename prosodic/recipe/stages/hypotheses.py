"""The prosodic features of a recogniser's hypotheses."""

from collections.abc import Iterator

import numpy as np

from prosodic.core.arrays import Rows, factorise, group_rows
from prosodic.core.dataset import Dataset, Table
from prosodic.core.files import read_json
from prosodic.core.transcript import Transcript
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import frame_features, word_features
from prosodic.formats.ark import Archive
from prosodic.formats.keyed import utterance_id
from prosodic.recipe.stages.experiment import REFERENCE, Experiment

_BATCH_WORDS = 100_000


class HypothesisFeatures:
    """For words whose speaker names an utterance of the split."""

    def __init__(self, experiment: Experiment, split: str) -> None:
        self._statistics = DurationStatistics.load(experiment.durations)
        scp = experiment.work / "exp" / "frames" / f"{split}_{REFERENCE}" / "frames.scp"
        pitch = experiment.work / "exp" / "features" / f"{split}_{REFERENCE}" / "pitch.json"
        self._frames = Archive(scp) if scp.exists() else None
        ranges = read_json(pitch) if pitch.exists() else {}
        streams = experiment.transcript(split, REFERENCE).streams
        self._ranges = {utterance_id(key): ranges.get(key[1], ()) for key in streams}

    def batches(self, words: Transcript) -> Iterator[tuple[Rows, Table]]:
        """Whole utterances at a time, since deep lists have many times the words of a corpus."""
        utterances = factorise(words.speaker)[0]
        batch = (np.cumsum(np.bincount(utterances)) // _BATCH_WORDS)[utterances]
        for rows in group_rows(np.unique(batch, return_inverse=True)[1]):
            yield rows, self.table(words.take(rows))

    def table(self, words: Transcript) -> Table:
        timing = word_features(Dataset(words), self._statistics)
        if self._frames is None:
            return timing
        heard = self._heard(words, self._frames)
        return Table(timing.names + heard.names, np.hstack([timing.values, heard.values]))

    def _heard(self, words: Transcript, frames: Archive) -> Table:
        """An utterance's hypotheses are measured in one pass, as one stream with an untimed word between each two."""
        rows = np.repeat(np.arange(len(words)), 1 + (words.neighbour(1) < 0))
        is_word = np.diff(rows, prepend=-1) > 0
        start, end = (np.where(is_word, times[rows], np.nan) for times in (words.start, words.end))
        joined = Transcript.of(words.word[rows], start, end, words.speaker[rows])
        columns = frame_features(joined, lambda key: Table(frames.names, frames.matrix(key[1])), self._ranges)
        return Table.of(columns, len(rows)).take(is_word)
