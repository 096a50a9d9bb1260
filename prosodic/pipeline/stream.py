"""The pipeline over words that come one at a time. Each step sees a speaker's open sentence and a little more."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from prosodic.core.arrays import Mask, Probabilities, Rows, Strings
from prosodic.core.errors import InputError
from prosodic.core.transcript import Transcript
from prosodic.formats.document import joined
from prosodic.formats.times import MAX_SECONDS
from prosodic.languages import english
from prosodic.languages.other import UNKNOWN, english_odds, is_english, looks_english
from prosodic.languages.tokens import normalise
from prosodic.pipeline.analysis import Analysis, analyse
from prosodic.pipeline.endpoint import Endpointer, at_silence, live_tagger
from prosodic.pipeline.live_audio import LiveAudio
from prosodic.pipeline.options import Options
from prosodic.pipeline.score import Model
from prosodic.pipeline.speech import Speech
from prosodic.pipeline.write import spacing

_CONTEXT_WORDS, _LEAST_WINDOW = 12, 32  # of the speaker's own: before the open sentence, and in all
_OTHERS_WORDS = 24
_LONGEST_SENTENCE = 120  # words; this bounds the time for each
_MOST_SPEAKERS = 1000
# How sure an end must be with one word after it, two, and so on. With more, the offline threshold holds.
_SURE_AFTER = (0.9, 0.7, 0.6)
_PATIENCE = 1.8  # seconds after which the words so far must do
# The same for the last word, by the silence after it.
_SILENCES, _SURE_IN_SILENCE = (0.2, 0.5, 1.0, 2.0, 4.0, 8.0), (0.97, 0.9, 0.8, 0.55, 0.4, 0.0)
_OTHERS_LAG = 1.0  # seconds by which one speaker's words may come later than another's
_USUAL_WORD = 0.3  # seconds, for a word that comes without an end
_RECOGNISERS_SILENCE = 1.0


class SentenceEvent(NamedTuple):
    event: str
    text: str
    start: float | None
    end: float | None
    speaker: str | None
    words: int
    at: float  # the stream's time when it was decided


class PauseEvent(NamedTuple):
    event: str
    probability: float  # that the last word ended its sentence


Event = SentenceEvent | PauseEvent


class _Word(NamedTuple):
    number: int
    text: str
    start: float
    end: float
    speaker: str

    @property
    def over(self) -> float:
        return self.start + _USUAL_WORD if math.isnan(self.end) else self.end


class _View(NamedTuple):
    """A speaker's latest words, analysed."""

    analysis: Analysis
    rows: Rows  # of that speaker
    probability: Probabilities  # for those rows


class _Cut(NamedTuple):
    words: int  # of the open ones
    forced: bool = False  # by a limit, and so with no full stop


@dataclass
class _Speaker:
    words: list[_Word] = field(default_factory=list)
    ends: set[int] = field(default_factory=set)  # the numbers of the words that ended sentences
    open: int = 0  # how many of the last words have not been sent
    view: _View | None = None
    finished: Probabilities | None = None  # after the last word, by the length of the silence


class Stream:
    """Push words and times; get events. What has been returned is final, and depends on nothing pushed later."""

    def __init__(self, options: Options, model: Model) -> None:
        if options.acts or options.disfluencies or options.topics or options.paragraphs:
            raise InputError("a stream gives no acts, disfluencies, topics or paragraphs", "Segment the finished text.")
        self._options, self._model, self._endpointer = (
            options,
            model,
            Endpointer(live_tagger(), model.tagger, options.style),
        )
        self._speakers: dict[str, _Speaker] = defaultdict(_Speaker)
        self._recent: deque[_Word] = deque(maxlen=_OTHERS_WORDS)
        self._audio = LiveAudio()
        self._count, self._odds = 0, 0.0
        self._now = self._quiet_until = 0.0

    def push(
        self, word: str, start: float | None = None, end: float | None = None, speaker: str | int | None = None
    ) -> list[Event]:
        """A word that is final. Each speaker's come in the order spoken."""
        if not isinstance(word, str) or not word.strip():
            raise InputError("the word is empty, or is no text", 'Give one such as "so".')
        name = "" if speaker is None else str(speaker)
        if name not in self._speakers and len(self._speakers) >= _MOST_SPEAKERS:
            self._forget_a_speaker()
        own = self._speakers[name]
        said = _Word(self._count, word.strip(), *_possible(start, end, own.words), name)
        own.words = [*own.words[-max(own.open + _CONTEXT_WORDS, _LEAST_WINDOW - 1) :], said]
        own.ends = {number for number in own.ends if number >= own.words[0].number}
        own.open, own.view, own.finished = own.open + 1, None, None
        self._recent.append(said)
        self._count += 1
        self._odds += english_odds(normalise(said.text))
        self._now = max(self._now, *(time for time in (said.start, said.end, 0) if time >= 0))
        self._quiet_until = max(self._quiet_until, said.start - _OTHERS_LAG)
        return self._due()

    def advance(self, time: float) -> list[Event]:
        """Says that no word that is yet to come began before `time`. The first event is a pause event."""
        if not _is_time(time):
            raise InputError(f"{str(time)[:40]!r} is not a valid time", "Give seconds from the start of the stream.")
        self._now, self._quiet_until = max(self._now, float(time)), max(self._quiet_until, float(time))
        probability = 1.0
        if self._recent:
            last = self._recent[-1]
            probability = at_silence(self._finished(self._speakers[last.speaker]), self._quiet_until - last.over)
        return [PauseEvent("pause", round(probability, 4)), *self._due()]

    def end_of_utterance(self) -> list[Event]:
        """Says that the recogniser has heard a silence, but not how long it is."""
        return self._due(_RECOGNISERS_SILENCE)

    def push_audio(self, samples: ArrayLike, rate: int) -> None:
        """The next samples of one channel, which began at time 0. Push them before the words that they hold."""
        self._audio.add(samples, rate)

    def provisional(self, speaker: str | int | None = None) -> str:
        """The open sentence so far, for captions. It may yet change, and has no closing mark."""
        name = (self._recent[-1].speaker if self._recent else "") if speaker is None else str(speaker)
        if name not in self._speakers or not (own := self._speakers[name]).open:
            return ""
        view = self._view(own)
        text, rows = self._written(own, view, closing=False), view.rows[-own.open :]
        return joined(text, spacing(view.analysis.words), rows)

    def close(self) -> list[Event]:
        """Sends whatever is open."""
        events = self._due(patience=-math.inf)
        for own in sorted(self._waiting(), key=lambda own: own.words[-own.open].number):
            events += self._send(own, _Cut(own.open))
        return events

    def _waiting(self) -> list[_Speaker]:
        return [own for own in self._speakers.values() if own.open]

    def _forget_a_speaker(self) -> None:
        present = {word.speaker for word in self._recent}
        if idle := next((name for name, own in self._speakers.items() if not own.open and name not in present), None):
            del self._speakers[idle]

    def _due(self, least_silence: float = 0.0, patience: float = _PATIENCE) -> list[Event]:
        events: list[Event] = []
        for own in self._waiting():
            while own.open and (cut := self._ready(own, least_silence, patience)):
                events += self._send(own, cut)
        return events

    def _ready(self, own: _Speaker, least_silence: float, patience: float) -> _Cut | None:
        """Where the open words make a sentence that can be sent now."""
        words = own.words[-own.open :]
        silence = max(least_silence, self._quiet_until - words[-1].over)
        if own.open > 1:
            view = self._view(own)
            probability, threshold = view.probability[-own.open : -1], view.analysis.threshold
            for place in np.flatnonzero(probability.round(4) >= threshold).tolist():
                following, waited = own.open - 2 - place, self._now - words[place].over
                if following >= len(_SURE_AFTER) or waited >= patience or probability[place] >= _SURE_AFTER[following]:
                    return _Cut(place + 1)
            too_long = own.open > (self._options.max_words or _LONGEST_SENTENCE) or own.open > _LONGEST_SENTENCE
            if too_long or words[-1].over - words[0].start > (self._options.max_seconds or math.inf):
                return _Cut(int(probability.argmax()) + 1, forced=True)
        if silence >= _SILENCES[0]:
            has_own_end = self._options.punctuation != "replace" and words[-1].text[-1] in ".?!。？！"
            if has_own_end and self._view(own).analysis.own.ends[self._view(own).rows[-1]]:
                return _Cut(own.open)
            if at_silence(self._finished(own), silence) >= np.interp(silence, _SILENCES, _SURE_IN_SILENCE):
                return _Cut(own.open)
        return None

    def _speech(self, own: _Speaker) -> Speech:
        """With what the others have said meanwhile."""
        name = own.words[-1].speaker
        words = sorted([*own.words, *(word for word in self._recent if word.speaker != name)])
        _, text, start, end, speaker = zip(*words, strict=True)
        speech = Speech.of(Transcript.of(text, start, end, speaker))
        return self._audio.beside(speech, self._now)

    def _language(self) -> str:
        return self._options.language or (english.CODE if looks_english(self._odds) else UNKNOWN)

    def _view(self, own: _Speaker) -> _View:
        if own.view is None:
            speech, stream = self._speech(own), ("", own.words[-1].speaker)
            analysis = analyse(speech, {"": self._language()}, self._model, self._options, live=stream)
            rows = speech.words.streams[stream]
            own.view = _View(analysis, rows, analysis.end_probability()[rows])
        return own.view

    def _finished(self, own: _Speaker) -> Probabilities:
        if own.finished is None:
            modelled = is_english(self._language()) and self._options.punctuation != "keep"
            own.finished = self._endpointer.after_last_word(self._speech(own), own.words[-1].speaker, modelled)
        return own.finished

    def _written(self, own: _Speaker, view: _View, closing: bool = True) -> Strings:
        ends: Mask = np.zeros(len(view.analysis.words), dtype=bool)
        ends[view.rows] = [word.number in own.ends for word in own.words]
        decisions = view.analysis.decisions(ends)
        if not closing:
            decisions.mark[view.rows[-1]] = None
        return view.analysis.text(decisions)

    def _send(self, own: _Speaker, cut: _Cut) -> list[Event]:
        view, first = self._view(own), len(own.words) - own.open
        words = own.words[first : first + cut.words]
        if not cut.forced:
            own.ends.add(words[-1].number)
        rows, text = view.rows[first : first + cut.words], self._written(own, view)
        own.open -= cut.words
        spoken = [word for word in words if normalise(word.text)] or words
        times = [time for word in spoken for time in (word.start, word.end) if time >= 0]
        event = SentenceEvent(
            "sentence",
            joined(text, spacing(view.analysis.words), rows),
            min(times, default=None),
            max(times, default=None),
            words[0].speaker or None,
            len(words),
            self._now,
        )
        timed = Transcript.of([w.text for w in words], [w.start for w in words], [w.over for w in words])
        self.sent(event, timed, text[rows], view.analysis.break_probability[rows])
        return [event]

    def sent(self, event: SentenceEvent, words: Transcript, text: Strings, marks: Probabilities) -> None:
        """For a subclass that wants each sentence's words too."""


def _is_time(value: object) -> bool:
    return (
        isinstance(value, int | float | np.number) and not isinstance(value, bool) and 0 <= float(value) <= MAX_SECONDS
    )


def _possible(start: float | None, end: float | None, before: list[_Word]) -> tuple[float, float]:
    """As in a file, a time that cannot be is unknown, and the word stays."""
    first, last = (float(time) if time is not None and _is_time(time) else math.nan for time in (start, end))
    if last < first or any(word.start > first for word in before[-1:]):
        return math.nan, math.nan
    return first, last
