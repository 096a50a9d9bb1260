"""Words in, sentences out."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from prosodic.core.arrays import Mask, Rows, Strings, map_distinct
from prosodic.core.files import StrPath
from prosodic.formats.document import Recording, Sentence
from prosodic.languages.marks import split_mark
from prosodic.languages.other import UNKNOWN
from prosodic.pipeline.analysis import Analysis, analyse
from prosodic.pipeline.cuts import forced_ends
from prosodic.pipeline.given_cues import noting_finished
from prosodic.pipeline.language import languages_of
from prosodic.pipeline.options import Options
from prosodic.pipeline.read import read_speech
from prosodic.pipeline.result import Segmentation
from prosodic.pipeline.score import Model, load_model
from prosodic.pipeline.sentences import gather, sentence_acts, sentence_paragraphs, sentence_rows
from prosodic.pipeline.sources import Inputs, Source, listed
from prosodic.pipeline.speech import Speech
from prosodic.pipeline.write import spacing

if TYPE_CHECKING:
    from prosodic.pipeline.stream import Stream


@dataclass(frozen=True)
class Segmenter(Options):
    """Loads its model once, on first use. The keywords are the options of `prosodic segment`."""

    @cached_property
    def loaded(self) -> Model:
        return load_model(self.model)

    def __getstate__(self) -> dict[str, Any]:
        """Only the options go to another process, which loads the model for itself."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def segment(
        self,
        source: Source | Sequence[Source],
        audio: StrPath | None = None,
        rttm: StrPath | None = None,
        input_format: str | None = None,
    ) -> Segmentation:
        """`source` is a file, a folder, `-`, a `Transcript`, or several of them; or what a recogniser returned."""
        sources = listed(source)
        return self.segment_speech(
            read_speech(sources, self, audio, rttm, input_format), Inputs.of([*sources, audio, rttm])
        )

    def stream(self) -> "Stream":
        """For words that come one at a time."""
        from prosodic.pipeline.stream import Stream

        return Stream(self, self.loaded)

    def segment_speech(self, speech: Speech, inputs: Inputs = Inputs()) -> Segmentation:  # noqa: B008
        given = noting_finished(speech.words, self)
        languages = languages_of(given, self.language)
        analysis = analyse(replace(speech, words=given), languages, self.loaded, self)
        decisions = analysis.decisions()
        text, spaced = analysis.text(decisions), spacing(given)

        timed = analysis.words.with_estimated_times()
        forced = forced_ends(timed, decisions.ends, decisions.probability, self.max_words, self.max_seconds)
        groups = sentence_rows(timed, decisions.ends | forced, text)
        sentences = gather(given.with_times(timed.start, timed.end), groups, text, spaced, forced)
        heard = (source.location for source in speech.audio.values() if not source.is_command)
        return Segmentation(
            transcript=given,
            input_rows=speech.input_rows,
            probability=decisions.probability,
            sentence_end=decisions.ends | forced,
            forced=forced,
            text=text,
            spaced=spaced,
            disfluency=analysis.disfluencies(),
            changed=_changed_marks(given.word, text) if analysis.own.punctuated.any() else None,
            sentences=self._with_structure(analysis, sentences, groups),
            sentence_rows=groups,
            recordings=_recordings(analysis, languages),
            break_probability=analysis.break_probability,
            options=self,
            inputs=inputs | Inputs.of([self.loaded.folder, *heard]),
        )

    def _with_structure(self, analysis: Analysis, sentences: list[Sentence], groups: list[Rows]) -> list[Sentence]:
        if self.acts:
            acts = sentence_acts(groups, analysis.scores, analysis.scored)
            sentences = [sentence._replace(act=act) for sentence, act in zip(sentences, acts, strict=True)]
        if self.topics:
            from prosodic.pipeline.topics import sentence_topics

            words, story = analysis.words.with_estimated_times(), analysis.scores.of("story")
            topics = sentence_topics(words, groups, story, self.loaded.tagger)
            sentences = [sentence._replace(topic=topic) for sentence, topic in zip(sentences, topics, strict=True)]
        if self.paragraphs and sentences:
            numbers = sentence_paragraphs(analysis.words, sentences, groups, analysis.scores)
            sentences = [sentence._replace(paragraph=n) for sentence, n in zip(sentences, numbers, strict=True)]
        return sentences


def _changed_marks(word: Strings, text: Strings) -> Mask:
    before, after = (map_distinct(lambda spelling: split_mark(spelling).marks, column) for column in (word, text))
    changed: Mask = (before != after) & (text != "")
    return changed


def _recordings(analysis: Analysis, languages: dict[str, str]) -> dict[str, Recording]:
    words, found, punctuation = analysis.words, {}, analysis.options.punctuation
    sources: dict[str, set[Any]] = {}
    for (name, _), source in analysis.speech.audio.items():
        sources.setdefault(name, set()).add(replace(source, channel=None))
    has_words = np.bincount(words.recording_codes, words.tokens != "") > 0
    for (name, rows), spoken in zip(words.recordings.items(), has_words, strict=True):
        marked, evidence = bool(analysis.own.punctuated[rows[0]]), analysis.scores.evidence.get(name)
        split_by = "model" if evidence or not spoken else "marks" if marked else "pauses"
        if split_by != "model":
            language = "does not look like English" if languages[name] == UNKNOWN else f"is in {languages[name]}"
            method = "at its own marks" if marked else "by its pauses or lines"
            warnings.warn(
                f"{name or 'the input'} {language}, for which there is no model, so it is split {method}", stacklevel=1
            )
        evidence = [*(evidence or ["words"]), *["marks"] * (marked and punctuation != "replace")]
        evidence += ["times"] * (split_by == "pauses" and bool(np.isfinite(words.start[rows]).any()))
        audio = sources[name].pop().as_wav_scp() if len(sources.get(name, ())) == 1 else None
        found[name] = Recording(
            languages[name], "marks" if punctuation == "keep" and marked else split_by, evidence, audio
        )
    return found
