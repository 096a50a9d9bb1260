"""The words that the pipeline works on, with whatever audio belongs to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from prosodic.core.arrays import Mask, Rows, factorise, group_rows
from prosodic.core.dataset import Table
from prosodic.core.transcript import StreamKey, Transcript

if TYPE_CHECKING:
    from prosodic.speech.audio import AudioSource


@dataclass(frozen=True)
class Speech:
    """Once it has been read, its rows keep their numbers through every later step."""

    words: Transcript
    input_rows: Rows  # where each word stood in the input
    audio: Mapping[StreamKey, "AudioSource"] = field(default_factory=dict)
    word_prosody: Table | None = None  # a corpus's F0 and energy, in place of audio

    @classmethod
    def of(cls, words: Transcript) -> "Speech":
        return cls(words, np.arange(len(words)))

    @classmethod
    def concatenate(cls, parts: Sequence["Speech"]) -> "Speech":
        if len(parts) == 1:
            return parts[0]
        offsets = np.cumsum([0, *(len(part.words) for part in parts)])
        rows = np.concatenate([offsets[:0], *(part.input_rows + at for part, at in zip(parts, offsets, strict=False))])
        audio = {key: source for part in parts for key, source in part.audio.items()}
        prosody = next((part.word_prosody for part in parts if part.word_prosody), None)
        if prosody:
            blanks = (np.full((len(part.words), len(prosody.names)), np.nan, dtype=np.float32) for part in parts)
            values = [
                part.word_prosody.values if part.word_prosody else blank
                for part, blank in zip(parts, blanks, strict=True)
            ]
            prosody = Table(prosody.names, np.concatenate(values))
        return cls(Transcript.concatenate(part.words for part in parts), rows, audio, prosody)

    def take(self, rows: Rows | Mask) -> "Speech":
        prosody = self.word_prosody and self.word_prosody.take(rows)
        return Speech(self.words.take(rows), self.input_rows[rows], self.audio, prosody)

    def only(self, kept: Mask) -> "Speech":
        return self if kept.all() else self.take(kept)

    def in_order(self) -> "Speech":
        """Recording by recording, in order of time. No speaker's words change their order."""
        words = self.words
        clock = words.clock()
        if len(words.streams) > len(words.recordings):
            for rows in words.streams.values():
                clock[rows] = np.maximum.accumulate(clock[rows])
            order = np.lexsort((clock, words.recording_codes))
        else:
            order = np.argsort(words.recording_codes, kind="stable")
        return self if (np.diff(order) == 1).all() else self.take(order)

    def renamed(self, names: Mapping[str, str]) -> "Speech":
        """With other names for some recordings."""
        codes, recordings = factorise(self.words.recording)
        column = np.array([names.get(name, name) for name in recordings], dtype=object)[codes]
        audio = {(names.get(name, name), speaker): source for (name, speaker), source in self.audio.items()}
        return replace(self, words=replace(self.words, recording=column), audio=audio)

    def frames(self, key: StreamKey) -> Table:
        from prosodic.speech.frames import compute_frames

        rows = self.words.streams[key]
        return compute_frames(self.audio[key], np.column_stack([self.words.start[rows], self.words.end[rows]]))

    def aligned(self) -> tuple[Transcript, Transcript]:
        """The words with the aligner's times, and their phones."""
        from prosodic.speech.align import align

        transcript, phones = self.words, []
        start, end = transcript.start.copy(), transcript.end.copy()
        sources, distinct = factorise((key[0], self.audio[key]) for key in transcript.streams)
        for (_, source), rows in zip(distinct, group_rows(sources[transcript.stream_codes]), strict=True):
            words, found = align(transcript.take(rows), source)
            timed = np.isfinite(words.start)
            start[rows[timed]], end[rows[timed]] = words.start[timed], words.end[timed]
            phones.append(found)
        return transcript.with_times(start, end), Transcript.concatenate(phones)
