"""Subtitles of a live stream: each sentence is laid out as it is sent."""

from dataclasses import dataclass

import numpy as np

from prosodic.core.arrays import Probabilities, Strings
from prosodic.core.transcript import Transcript
from prosodic.formats.document import UNNAMED, Cue, Recording, Sentence
from prosodic.pipeline.options import Options
from prosodic.pipeline.result import Segmentation
from prosodic.pipeline.score import Model
from prosodic.pipeline.sources import Inputs
from prosodic.pipeline.stream import SentenceEvent, Stream
from prosodic.pipeline.write import spacing


@dataclass
class _Earlier:
    """What the cues so far leave to the next."""

    cues: int = 0
    until: float = 0.0
    speaker: str | None = None


@dataclass(frozen=True)
class _LiveSentence(Segmentation):
    earlier: _Earlier

    @property
    def first_cue(self) -> int:
        return self.earlier.cues + 1

    def speaker_labels(self) -> list[str]:
        """Whether others will speak is not known, so any name is shown."""
        return [" ".join((self.sentences[0].speaker or UNNAMED * bool(self.earlier.speaker)).split())]

    def cues(self, names_take_room: bool) -> list[Cue]:
        cues, options, until = [], self.options, self.earlier.until
        for start, end, lines in super().cues(names_take_room):
            start = max(start, until)
            until = round(max(end, start + options.min_cue_seconds + 0.0005), 3)
            cues.append(Cue(start, until, lines))
        if self.sentences[0].speaker == self.earlier.speaker:
            cues[0].lines[0] = cues[0].lines[0]._replace(opens_turn=False)
        return cues


class CaptionStream(Stream):
    """Gathers the text of an SRT or VTT file in `captions`."""

    def __init__(self, options: Options, model: Model, kind: str) -> None:
        super().__init__(options, model)
        self.captions: list[str] = []
        self._kind, self._earlier = kind, _Earlier()

    def sent(self, event: SentenceEvent, words: Transcript, text: Strings, marks: Probabilities) -> None:
        if not event.text:
            return
        if event.start is None:  # it is shown when it was decided, so that no word is lost
            words = words.with_times(np.full(len(words), event.at), np.full(len(words), event.at))
        rows, ends = np.arange(len(words)), np.arange(len(words)) == len(words) - 1
        timed = words.with_estimated_times()
        sentence = Sentence(event.text, timed.start[0], timed.end.max(), event.speaker, "", False, None, None)
        document = _LiveSentence(
            transcript=words,
            input_rows=rows,
            probability=ends.astype(np.float64),
            sentence_end=ends,
            forced=ends & False,
            text=text,
            spaced=spacing(words),
            disfluency=None,
            changed=None,
            sentences=[sentence],
            sentence_rows=[rows],
            recordings={"": Recording(self._language(), "model", [], None)},
            break_probability=marks,
            options=self._options,
            inputs=Inputs(),
            earlier=self._earlier,
        )
        self.captions.append(document.format(self._kind))
        cues = document.cues(names_take_room=self._kind == "srt")
        self._earlier = _Earlier(self._earlier.cues + len(cues), cues[-1].end, event.speaker)
