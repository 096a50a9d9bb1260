"""Words in, sentences out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import mode

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.labels import STYLES
from prosodic.core.transcript import Array, Transcript
from prosodic.pipeline.cuts import forced_cuts
from prosodic.pipeline.inputs import Source, Speech, read_speech
from prosodic.pipeline.labellers import Labeller, Labels, TaggerLabeller, load_labeller
from prosodic.pipeline.result import Segmentation, Sentence, optional_times
from prosodic.pipeline.structure import disfluencies_of, sentence_acts, sentence_topics
from prosodic.pipeline.wording import write_words
from prosodic.tagger.runtime import SHIPPED
from prosodic.tagger.speakers import settle_speakers


@dataclass(frozen=True)
class Segmenter:
    """Loads its model once, on first use. The fields are the options of `prosodic segment`."""

    model: StrPath | None = None
    style: str = "written"
    threshold: float | None = None
    max_words: int | None = None
    max_seconds: float | None = None
    acts: bool = False
    disfluencies: bool = False
    topics: bool = False
    clean: bool = False

    def __post_init__(self) -> None:
        if self.style not in STYLES:
            raise InputError(f"no style named {self.style!r}", f"Choose {' or '.join(STYLES)}.")
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"the threshold {self.threshold} is no probability", "Give one from 0 to 1.")
        if not all(limit is None or limit > 0 for limit in (self.max_words, self.max_seconds)):
            raise InputError("a length limit is not above 0", "Leave it out for no limit.")

    @cached_property
    def _labeller(self) -> Labeller:
        return load_labeller(SHIPPED if self.model is None else Path(self.model))

    def segment(
        self,
        source: Source | Sequence[Source],
        audio: StrPath | None = None,
        rttm: StrPath | None = None,
        input_format: str | None = None,
    ) -> Segmentation:
        """`source` is a file, a data directory, `-` for standard input, a `Transcript`, or several of them."""
        sources = [source] if isinstance(source, str) or not isinstance(source, Sequence) else source
        return self.segment_speech(read_speech(sources, audio, rttm, input_format))

    def segment_speech(self, speech: Speech) -> Segmentation:
        given = transcript = speech.transcript
        rows = np.arange(len(given))
        if isinstance(self._labeller, TaggerLabeller):
            transcript, rows = settle_speakers(self._labeller.tagger, given)
            given = given if transcript is given else given.take(rows)
        spoken = np.flatnonzero(transcript.tokens != "")
        words = transcript if len(spoken) == len(transcript) else transcript.take(spoken)
        labels = Labels(np.empty(0), ["words"])
        if len(words):
            labels = self._labeller.label(replace(speech, transcript=words), self.style)

        probability = np.zeros(len(transcript))
        probability[spoken] = np.where(words.neighbour(1) < 0, 1, labels.probability)
        probability[transcript.neighbour(1) < 0] = 1
        threshold = labels.threshold if self.threshold is None else self.threshold
        natural = (probability.round(4) >= threshold) & (transcript.tokens != "") | (transcript.neighbour(1) < 0)
        _move_ends_past_marks(transcript, natural, probability)
        timed = transcript.with_estimated_times()
        forced = self._forced(timed, natural, probability)

        marked = np.full(len(transcript), None, dtype=object)
        if self.disfluencies or self.clean:
            marked[spoken] = disfluencies_of(words, labels)
        kept = (transcript.tokens != "") & ~marked.astype(bool) if self.clean else np.ones(len(transcript), dtype=bool)
        text = write_words(transcript, spoken, labels, natural, kept)
        groups = transcript.in_conversation_order([r for r in transcript.sentences(natural | forced) if kept[r].any()])
        sentences = self._sentences(timed, groups, text, forced, spoken, labels)
        if given is not transcript:
            speakers = (mode(given.speaker[group]) for group in groups)
            sentences = [sentence._replace(speaker=name) for sentence, name in zip(sentences, speakers, strict=True)]
        columns = probability, natural | forced, forced, text, marked if self.disfluencies else None
        return Segmentation(given, np.argsort(speech.input_rows[rows]), *columns, sentences, groups, labels.evidence)

    def _forced(self, timed: Transcript, natural: Array, probability: Array) -> Array:
        forced = np.zeros(len(timed), dtype=bool)
        if self.max_seconds and np.isnan(timed.start).any():
            raise InputError("a limit in seconds needs times, and the input has none", "Use --max-words.")
        most_words, most_seconds = self.max_words or math.inf, self.max_seconds or math.inf
        for rows in timed.sentences(natural) if self.max_words or self.max_seconds else ():
            if len(rows) > most_words or timed.end[rows[-1]] - timed.start[rows[0]] > most_seconds:
                cuts = forced_cuts(probability[rows], timed.start[rows], timed.end[rows], most_words, most_seconds)
                forced[rows[cuts]] = True
        return forced

    def _sentences(
        self, timed: Transcript, groups: list[Array], text: Array, forced: Array, spoken: Array, labels: Labels
    ) -> list[Sentence]:
        if not groups:
            return []
        rows, lengths = np.concatenate(groups), np.array(list(map(len, groups)))
        firsts, lasts = np.cumsum(lengths) - lengths, rows[np.cumsum(lengths) - 1]
        # Silence and noise do not stretch a sentence, unless they are all of it.
        heard = timed.tokens[rows] != ""
        heard |= np.repeat(~np.logical_or.reduceat(heard, firsts), lengths)
        start = np.fmin.reduceat(np.where(heard, timed.start[rows], np.nan), firsts)
        end = np.fmax.reduceat(np.where(heard, timed.end[rows], np.nan), firsts)
        nothing = [None] * len(groups)
        acts = sentence_acts(groups, spoken, labels) if self.acts else nothing
        topics = sentence_topics(timed, groups, spoken) if self.topics else nothing
        texts = [" ".join(filter(None, text[group])) for group in groups]
        who = [speaker or None for speaker in timed.speaker[lasts]], timed.recording[lasts]
        return list(
            map(Sentence, texts, optional_times(start), optional_times(end), *who, forced[lasts].tolist(), acts, topics)
        )


def _move_ends_past_marks(transcript: Transcript, ends: Array, probability: Array) -> None:
    """Punctuation that stands as a word of its own belongs to the sentence before it."""
    before = transcript.neighbour(-1)
    for row in np.flatnonzero((transcript.tokens == "") & (before >= 0)):
        if ends[before[row]] and not transcript.word[row].strip(".,?!;:…。？！"):
            ends[before[row]], ends[row] = False, True
            probability[before[row]], probability[row] = 0, probability[before[row]]
