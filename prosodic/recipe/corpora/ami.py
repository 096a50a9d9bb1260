"""The AMI meetings, from the manual annotations in NXT form."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from prosodic.core.dataset import Dataset
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.matching import spoken_words
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.formats.nxt import ID, child_ranges, id_range, read_xml
from prosodic.formats.times import parse_seconds
from prosodic.languages.marks import SENTENCE_MARKS, mark_class
from prosodic.recipe.corpora.annotation import topic_numbers, with_disfluency
from prosodic.recipe.corpora.layout import Corpus, Layout

_REPARANDUM = "ami_dsfl_19"
_BARE_REPARANDA = ("ami_dsfl_15", "ami_dsfl_16")  # slips of the tongue and stutters have no inner structure
_EVENTS = {"ami_dsfl_12": "repetition", "ami_dsfl_1": "deletion", "ami_dsfl_14": "deletion"}


@dataclass
class _Words:
    """One speaker's word file. `spans` gives the rows of every element's id: none for a noise or a mark."""

    text: list[str] = field(default_factory=list)
    start: list[float] = field(default_factory=list)
    end: list[float] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)

    def rows(self, element: Element) -> list[int]:
        ranges = [(first, last) for first, last in child_ranges(element) if first in self.spans and last in self.spans]
        return [row for first, last in ranges for row in range(self.spans[first][0], self.spans[last][1])]


def read(layout: Layout) -> Corpus:
    people = {
        f"{meeting.get('observation')}.{speaker.get('nxt_agent')}": speaker
        for meeting in read_xml(layout.required("meetings.xml")[""]).iter("meeting")
        for speaker in meeting.iter("speaker")
    }
    segments, disfluencies = layout.by_stem(".segments.xml"), layout.by_stem(".disfluency.xml")
    streams, wanted, by_meeting = [], {}, defaultdict(list)
    for agent, path in layout.required(".words.xml").items():
        meeting, words = agent.partition(".")[0], _read_words(path)
        person = people.get(agent, Element("speaker"))
        speaker = person.get("global_name", agent)
        if agent in segments:
            _mark_abandoned(words, segments[agent])
        stream = label_written(Transcript.of(words.text, words.start, words.end, speaker, meeting), words.marks)
        streams.append(_add_disfluency(stream, words, disfluencies.get(agent)))
        wanted[meeting, speaker] = f"{meeting}.Headset-{person.get('channel')}.wav"
        by_meeting[meeting].append(words)
    transcript = spoken_words(Transcript.concatenate(streams))
    transcript = transcript.take(transcript.time_order())
    topics = {name: _topic_starts(path, by_meeting[name]) for name, path in layout.by_stem(".topic.xml").items()}
    transcript = transcript.with_labels({"topic": topic_numbers(transcript, topics)})
    return Corpus(Dataset(transcript, layout.audio(transcript, wanted, ".wav")))


def _read_words(path: Path) -> _Words:
    words = _Words()
    for element in read_xml(path):
        before, text = len(words.text), "_".join((element.text or "").split())
        if element.tag == "w" and element.get("punc") == "true":
            if words.marks and words.marks[-1] not in SENTENCE_MARKS:
                words.marks[-1] = mark_class(text)
        elif element.tag == "w" and text:
            start, end = (parse_seconds(element.get(name) or None, path) for name in ("starttime", "endtime"))
            words.text.append(text + "-" * (element.get("trunc") == "true"))
            words.start.append(start if end >= start else np.nan)
            words.end.append(end if end >= start else np.nan)
            words.marks.append("none")
        words.spans[element.get(ID, "")] = before, len(words.text)
    return words


def _mark_abandoned(words: _Words, path: Path) -> None:
    """Transcribers gave an unfinished sentence no mark, but began the next segment with a capital."""
    for segment in read_xml(path).iter("segment"):
        for last in words.rows(segment)[-1:]:
            following = words.text[last + 1] if last + 1 < len(words.text) else "End"
            if words.marks[last] not in SENTENCE_MARKS and following[0].isupper():
                words.marks[last] = "abandoned"


def _add_disfluency(stream: Transcript, words: _Words, path: Path | None) -> Transcript:
    if path is None:
        return stream.with_labels({"disfluency": UNLABELLED, "reparandum": UNLABELLED})
    events, edited = np.full(len(stream), "fluent", dtype=object), np.full(len(stream), NO, dtype=object)
    for parent in read_xml(path).iter("dsfl"):
        reparanda = [part for part in parent.findall("dsfl") if _kind(part) == _REPARANDUM]
        for part in [parent] if _kind(parent) in _BARE_REPARANDA and not reparanda else reparanda:
            if rows := [row for inner in part.iter("dsfl") for row in words.rows(inner)]:
                edited[rows], events[max(rows)] = YES, _EVENTS.get(_kind(parent), "repair")
    return with_disfluency(stream.with_labels({"disfluency": events, "reparandum": edited}))


def _kind(disfluency: Element) -> str:
    return next((id_range(link)[0] for link in disfluency if link.get("role") == "dsfl-type"), "")


def _topic_starts(path: Path, speakers: list[_Words]) -> list[float]:
    starts = []
    for topic in read_xml(path).findall("topic"):
        times = [words.start[row] for part in topic.iter("topic") for words in speakers for row in words.rows(part)]
        if np.isfinite(times).any():
            starts.append(float(np.nanmin(times)))
    return starts
