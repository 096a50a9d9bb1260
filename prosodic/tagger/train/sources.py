"""Labelled transcripts, and the passages of them that each round of training reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np

from prosodic.core.arrays import Array, Floats, Rows
from prosodic.core.labels import YES
from prosodic.core.transcript import Transcript
from prosodic.tagger.heads import Outputs, head_of, output_slices, targets

_PASSAGE_WORDS = 1500  # short enough that a round hears many recordings


@dataclass(frozen=True)
class Source:
    transcript: Transcript
    style: str
    share: float = 1.0  # of the training words, beside the other sources' shares
    untaught: frozenset[str] = frozenset()  # heads for which its labels are not to be trusted
    vectors: Floats | None = None  # a finished encoder's, for each word
    lessons: Floats | None = None  # a teacher's probabilities for each word, laid out like the logits

    @cached_property
    def passages(self) -> list[Rows]:
        """Each recording in pieces, cut by count alone so that their edges tell nothing."""
        whole = list(self.transcript.recordings.values())
        if self.vectors is not None or self.lessons is not None:  # each recording is a passage already
            return whole
        return [part for rows in whole for part in np.array_split(rows, -(-len(rows) // _PASSAGE_WORDS))]

    def targets(self, words: Transcript, outputs: Outputs) -> Floats:
        """For `words`, which are some of this source's, perhaps altered."""
        wanted = targets(words, self.style, outputs)
        for output, columns in output_slices(outputs).items():
            if head_of(output) in self.untaught:
                wanted[:, columns] = 0
        return wanted

    def edges(self, rows: Rows) -> tuple[bool, bool]:
        """Whether a passage is a whole recording that begins, and ends, with a sentence."""
        whole = len(rows) == len(self.transcript.recordings[self.transcript.recording[rows[0]]])
        ends: Array = self.transcript.take(rows[-1:]).label("sentence")
        return whole, whole and bool(ends[0] == YES)


def drawn(sources: Sequence[Source], round_number: int, round_words: int, seed: int) -> Iterator[tuple[Source, Rows]]:
    """A round's passages. Each source is read in an endless, reshuffled sequence, at the pace of its share."""
    for index, source in enumerate(sources):
        quota = round_words * source.share / sum(other.share for other in sources)
        for rows in _between(source, round_number * quota, (round_number + 1) * quota, [seed, index]):
            yield source, rows


def _between(source: Source, first: float, last: float, seed: list[int]) -> Iterator[Rows]:
    """The passages that begin between two word counts of the sequence."""
    for epoch in count(int(first // len(source.transcript))):
        seen = epoch * len(source.transcript)
        for choice in np.random.default_rng([*seed, epoch]).permutation(len(source.passages)):
            if seen >= last:
                return
            if seen >= first:
                yield source.passages[choice]
            seen += len(source.passages[choice])
