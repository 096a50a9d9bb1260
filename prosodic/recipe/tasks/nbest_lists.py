"""N-best lists against their reference, and the weights that choose among their hypotheses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
from rapidfuzz.distance import Levenshtein

from prosodic.core.arrays import Array, Rows, split_at
from prosodic.core.matching import spoken_words
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import utterance_id
from prosodic.formats.nbest import Entry
from prosodic.recipe.tasks.task import Arrays

# Against an acoustic weight of 1: the recogniser's LM, the new model, the word count, and a bonus for the first best.
_GRID = tuple(product((4, 6, 8, 10, 13), (0, 0.5, 1, 2, 3, 5, 8), (-10, -5, -2, 0, 2, 5, 10), (0, 5, 10, 20, np.inf)))


@dataclass(frozen=True)
class Lists:
    """`grid` has a row of hypothesis numbers for each segment, padded with -1."""

    entries: list[Entry]
    words: Transcript  # a stream for each hypothesis that has words: the utterance as speaker, its number as recording
    grid: Array
    said: list[Rows]  # the reference's words in each segment
    reference: Transcript

    @classmethod
    def of(cls, entries: list[Entry], reference: Transcript) -> "Lists":
        """Recordings with no list are left out, as they are of stage 1's word error."""
        listed = {entry.utterance for entry in entries}
        recordings = {key[0] for key in reference.streams if utterance_id(key) in listed}
        reference = reference.take(np.array([name in recordings for name in reference.recording], dtype=bool))
        streams = {utterance_id(key): rows for key, rows in reference.streams.items()}
        entries = [entry for entry in entries if entry.utterance in streams]
        segments: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, entry in enumerate(entries):
            segments[entry.utterance][entry.segment].append(number)
        lists, said = [numbers for own in segments.values() for numbers in own.values()], []
        for utterance, own in segments.items():
            rows, spans = streams[utterance], np.array([entries[numbers[0]].span for numbers in own.values()])
            middle = np.fmax.accumulate(np.nan_to_num(reference.start[rows] + reference.end[rows]) / 2)
            said += np.split(rows, np.searchsorted(middle, (spans[:-1, 1] + spans[1:, 0]) / 2))
        depth = max(map(len, lists), default=1)
        grid = np.array([numbers + [-1] * (depth - len(numbers)) for numbers in lists], dtype=np.int64)
        words = Transcript.concatenate(
            Transcript.of(entry.words.word, entry.words.start, entry.words.end, entry.utterance, str(number))
            for number, entry in enumerate(entries)
        )
        return cls(entries, spoken_words(words), grid, said, reference)

    @cached_property
    def sentences(self) -> list[list[str]]:
        rows = self.words.recordings
        return [self.words.tokens[rows.get(str(number), slice(0))].tolist() for number in range(len(self.entries))]

    @cached_property
    def segment(self) -> Rows:
        """Of each hypothesis."""
        segments = np.empty(len(self.entries), dtype=np.int64)
        segments[self.grid[self.grid >= 0]] = np.nonzero(self.grid >= 0)[0]
        return segments

    @cached_property
    def errors(self) -> Array:
        """Of each hypothesis: deletions, insertions and substitutions."""
        wanted = [self.reference.tokens[rows].tolist() for rows in self.said]
        pairs = zip(self.segment, self.sentences, strict=True)
        edits = (Counter(edit.tag for edit in Levenshtein.editops(wanted[n], words)) for n, words in pairs)
        return np.array([[counts["delete"], counts["insert"], counts["replace"]] for counts in edits]).reshape(-1, 3)

    def first_best(self) -> Rows:
        return self.best(-np.array([entry.rank for entry in self.entries]))

    def first_best_streams(self) -> tuple[Transcript, list[Rows]]:
        """The recogniser's own words with a stream for each utterance, and the rows of each segment among them."""
        parts = [self.words.recordings.get(str(number), np.empty(0, dtype=np.int64)) for number in self.first_best()]
        words = self.words.take(np.concatenate(parts))
        joined = Transcript.of(words.word, words.start, words.end, words.speaker, words.speaker)
        return joined, split_at(np.arange(len(words)), np.cumsum(list(map(len, parts))).tolist())

    def best(self, scores: Array) -> Array:
        """The hypothesis of each segment that scores highest."""
        chosen: Array = self.grid[np.arange(len(self.grid)), np.append(scores, -np.inf)[self.grid].argmax(axis=1)]
        return chosen

    def chooser(self, new_scores: Array) -> Callable[[Sequence[float]], Array]:
        """The chosen hypotheses as a function of a point of the weight grid."""
        acoustic, lm, rank = np.array([(e.acoustic_cost, e.lm_cost, e.rank) for e in self.entries]).T
        terms = np.column_stack([-lm, new_scores, [len(words) for words in self.sentences]])
        return lambda weights: self.best(terms @ weights[:3] - acoustic + np.where(rank == 1, weights[3], 0))

    def tune(self, new_scores: Array) -> tuple[int, tuple[float, ...]]:
        choose = self.chooser(new_scores)
        return min((int(self.errors[choose(weights)].sum()), weights) for weights in _GRID)

    def outputs(self, chosen: Array) -> Arrays:
        """Errors of each kind by meeting, beside the number of reference words. Those in no list count as deleted."""
        codes = self.reference.recording_codes
        meetings = {utterance_id(key): codes[rows[0]] for key, rows in self.reference.streams.items()}
        words = np.bincount(codes)
        counts = np.zeros((len(words), 3))
        np.add.at(counts, [meetings[self.entries[number].utterance] for number in chosen], self.errors[chosen])
        counts[:, 0] += words - np.bincount(codes[np.concatenate(self.said)], minlength=len(words))
        return {"errors": counts, "words": words}
