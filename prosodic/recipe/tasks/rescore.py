"""Which of the recogniser's hypotheses is right? Hidden events and their prosody vote (section 3.4)."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.special import logsumexp

from prosodic.core.arrays import Array, factorise
from prosodic.core.dataset import Table
from prosodic.core.labels import UNLABELLED, YES
from prosodic.core.matching import spoken_words
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, PHONES, SPEAKERS
from prosodic.formats.keyed import utterance_id
from prosodic.formats.nbest import Entry
from prosodic.models.acts import ActModel
from prosodic.models.hidden_event import HiddenEventModel
from prosodic.models.ngram import NgramModel
from prosodic.models.trees import TreeEnsemble
from prosodic.recipe.tasks.boundary import ARPA, EventLm
from prosodic.recipe.tasks.sentence import SentenceTask
from prosodic.recipe.tasks.task import Arrays, Score, Units
from prosodic.scoring.metrics import percent

PROSODY_WEIGHTS = (0.25, 0.5, 1.0)
_PLAIN = "plain.arpa"
# Against an acoustic weight of 1: the recogniser's LM, the new model, the word count, and a bonus for the first best.
_GRID = tuple(product((4, 6, 8, 10, 13), (0, 0.5, 1, 2, 3, 5, 8), (-10, -5, 0, 5, 10), (0, 5, 20, np.inf)))


@dataclass(frozen=True)
class RescoringLms(EventLm):
    plain: NgramModel
    acts: ActModel

    def save(self, folder: Path) -> None:
        super().save(folder)
        self.plain.save(folder / _PLAIN)
        self.acts.save(folder)


@dataclass(frozen=True)
class Lists:
    """N-best lists against their reference. `grid` has a row of hypothesis numbers for each segment, padded with -1."""

    entries: list[Entry]
    words: Transcript  # a stream for each hypothesis that has words; its speaker is the utterance
    grid: Array
    errors: Array  # of each hypothesis: deletions, insertions and substitutions
    meeting: Array  # of each segment
    reference_words: Array  # by meeting
    unheard: Array  # by meeting: reference words of utterances that have no list

    @classmethod
    def of(cls, entries: list[Entry], reference: Transcript) -> "Lists":
        streams = {utterance_id(key): rows for key, rows in reference.streams.items()}
        entries = [entry for entry in entries if entry.utterance in streams]
        texts = [spoken_words(entry.words) for entry in entries]
        segments: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number, entry in enumerate(entries):
            segments[entry.utterance][entry.segment].append(number)
        errors, lists, meeting = np.zeros((len(entries), 3), dtype=np.int64), [], []
        for utterance, own in segments.items():
            rows, spans = streams[utterance], np.array([entries[numbers[0]].span for numbers in own.values()])
            middle = np.fmax.accumulate(np.nan_to_num(reference.start[rows] + reference.end[rows]) / 2)
            cuts = np.searchsorted(middle, (spans[:-1, 1] + spans[1:, 0]) / 2)
            for said, numbers in zip(np.split(reference.tokens[rows], cuts), own.values(), strict=True):
                for number in numbers:
                    edits = [edit.tag for edit in Levenshtein.editops(list(said), list(texts[number].tokens))]
                    errors[number] = [edits.count(kind) for kind in ("delete", "insert", "replace")]
                lists.append(numbers)
                meeting.append(reference.recording_codes[rows[0]])
        depth = max(map(len, lists), default=1)
        grid = np.array([numbers + [-1] * (depth - len(numbers)) for numbers in lists], dtype=np.int64)
        heard = np.array([utterance_id(key) in segments for key in reference.streams])[reference.stream_codes]
        words = Transcript.concatenate(
            Transcript.of(text.word, text.start, text.end, entry.utterance, str(number))
            for number, (entry, text) in enumerate(zip(entries, texts, strict=True))
        )
        sizes = np.bincount(reference.recording_codes), np.bincount(reference.recording_codes, ~heard)
        return cls(entries, words, grid, errors, np.array(meeting), *sizes)

    def sentences(self) -> list[list[str]]:
        rows = self.words.recordings
        return [self.words.tokens[rows.get(str(number), slice(0))].tolist() for number in range(len(self.entries))]

    def best(self, scores: Array) -> Array:
        """The hypothesis of each segment that scores highest."""
        chosen: Array = self.grid[np.arange(len(self.grid)), np.append(scores, -np.inf)[self.grid].argmax(axis=1)]
        return chosen

    def chooser(self, new_scores: Array) -> Callable[[Sequence[float]], Array]:
        """The chosen hypotheses as a function of a point of the weight grid."""
        acoustic, lm, rank = np.array([(e.acoustic_cost, e.lm_cost, e.rank) for e in self.entries]).T
        terms = np.column_stack([-lm, new_scores, [len(words) for words in self.sentences()]])
        return lambda weights: self.best(terms @ weights[:3] - acoustic + np.where(rank == 1, weights[3], 0))

    def tune(self, new_scores: Array) -> tuple[int, tuple[float, ...]]:
        choose = self.chooser(new_scores)
        return min((int(self.errors[choose(weights)].sum()), weights) for weights in _GRID)

    def outputs(self, chosen: Array) -> Arrays:
        """Errors of each kind by meeting, beside the number of reference words."""
        counts = np.zeros((len(self.reference_words), 3))
        np.add.at(counts, self.meeting, self.errors[chosen])
        counts[:, 0] += self.unheard
        return {"errors": counts, "words": self.reference_words}


class RescoreTask(SentenceTask):
    name, headline, tagger_heads = "rescore", "wer", ""
    posterior_feature = classes_rare_words = False

    def word_columns(self, available: Sequence[str]) -> list[str]:
        """A hypothesis has neither phones nor other speakers."""
        return [n for n in available if COLUMNS[n].evidence not in (SPEAKERS, PHONES)]

    def train_lm(self, units: Units, order: int) -> RescoringLms:
        transcript, sentences = units.transcript, units.transcript.sentences(units.transcript.label("sentence") == YES)
        acts = transcript.label("dialog-act")
        if (acts == UNLABELLED).all():  # questions and statements are the acts that punctuation shows
            acts = transcript.label("punctuation") == "question"
        codes, names = factorise(acts[[rows[-1] for rows in sentences]])
        texts = [transcript.tokens[rows].tolist() for rows in sentences]
        by_act = ActModel.train(texts, codes, np.zeros(len(texts), dtype=bool), len(names), order)
        return RescoringLms(super().train_lm(units, order).model, NgramModel.train(texts, order), by_act)

    def load_lm(self, folder: Path) -> RescoringLms:
        return RescoringLms(
            HiddenEventModel.load(folder / ARPA), NgramModel.load(folder / _PLAIN), ActModel.load(folder)
        )

    def score(self, units: object, outputs: Arrays) -> Score:
        (misses, insertions, substitutions), words = outputs["errors"].sum(axis=0).astype(int), outputs["words"]
        wer = percent(misses + insertions + substitutions, words.sum())
        counts = {"units": words.sum(), "misses": misses, "insertions": insertions, "substitutions": substitutions}
        row = {key: int(value) for key, value in counts.items()} | {"error": wer, "chance": 100.0, "wer": wer}
        return Score(row, 100 * outputs["errors"].sum(axis=1), words)


def lexical_scores(models: RescoringLms, lists: Lists) -> dict[str, Array]:
    """Each hypothesis's log probability under each language model."""
    sentences = lists.sentences()
    log_priors = logsumexp(models.acts.log_transitions[:, : len(models.acts.language_models)], axis=0)
    return {
        "ngram": models.plain.log_probabilities(sentences),
        "act-lm": logsumexp(models.acts.log_likelihoods(sentences) + log_priors - logsumexp(log_priors), axis=1),
        "hmm": models.model.lattice(sentences).log_evidence(),
    }


def prosodic_scores(models: RescoringLms, trees: TreeEnsemble, lists: Lists, table: Table) -> dict[float, Array]:
    """For each weight, the hidden-event model's log probability with the trees' likelihoods on its events."""
    likelihoods = trees.log_likelihoods(table)
    likelihoods[lists.words.neighbour(1) < 0] = 0  # what follows a segment is unknown
    lattice = models.model.lattice(lists.sentences())
    return {weight: lattice.log_evidence(weight * likelihoods) for weight in PROSODY_WEIGHTS}


TASK = RescoreTask()
