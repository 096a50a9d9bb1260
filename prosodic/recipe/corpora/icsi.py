"""The ICSI meetings: MRDA's words and acts, with topics and word-level prosody from the NXT release."""

from collections import defaultdict

import numpy as np

from prosodic.core.dataset import WORD_PROSODY_COLUMNS, Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.transcript import StreamKey, Transcript
from prosodic.formats.nxt import ID, child_ranges, read_xml
from prosodic.formats.times import parse_seconds
from prosodic.recipe.corpora.annotation import topic_numbers
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.mrda import read_meeting


def read(layout: Layout) -> Corpus:
    marked, meetings = layout.required(".trans"), []
    wanted: dict[StreamKey, str] = {}
    for name, path in layout.required(".dadb").items():
        if name not in marked:
            raise InputError(f"{name}.trans is missing", "Unpack the corpus again.", path=path)
        meeting, channels = read_meeting(path, marked[name])
        meetings.append(meeting)
        wanted |= {(name, speaker): f"{name}/chan{channel}.sph" for speaker, channel in channels.items()}
    transcript = Transcript.concatenate(meetings)
    transcript = transcript.take(transcript.time_order())

    speakers, segment_starts = _read_segments(layout)
    topics = {"topic": _topic_starts(layout, segment_starts), "topic-galley": _galley_starts(layout)}
    transcript = transcript.with_labels(
        {k: topic_numbers(transcript, starts) for k, starts in topics.items() if starts}
    )
    audio = layout.audio(transcript, wanted, ".sph")
    prosody = None if audio else _word_prosody(layout, transcript, speakers)
    notes = ["left out: words that were not aligned, and unlabelled talk (tag z)"]
    return Corpus(Dataset(transcript, audio, None, prosody), notes=notes)


def _read_segments(layout: Layout) -> tuple[dict[str, str], dict[str, float]]:
    """The speaker behind each `<meeting>.<letter>`, and the start of each segment."""
    speakers, starts = {}, {}
    for agent, path in layout.by_stem(".segs.xml").items():
        for segment in read_xml(path).iter("segment"):
            speakers[agent] = segment.get("participant", "")
            starts[segment.get(ID, "")] = parse_seconds(segment.get("starttime") or None, path)
    return speakers, starts


def _topic_starts(layout: Layout, segment_starts: dict[str, float]) -> dict[str, list[float]]:
    starts = defaultdict(list)
    for meeting, path in layout.by_stem(".topic.xml").items():
        for topic in read_xml(path).findall("topic"):
            times = [segment_starts.get(first, np.nan) for part in topic.iter() for first, _ in child_ranges(part)]
            if np.isfinite(times).any():
                starts[meeting].append(float(np.nanmin(times)))
    return starts


def _galley_starts(layout: Layout) -> dict[str, list[float]]:
    return {
        meeting: [parse_seconds(top.get("starttime"), path) for top in read_xml(path).iter("top")]
        for meeting, path in layout.by_stem(".tops.xml").items()
    }


def _word_prosody(layout: Layout, transcript: Transcript, speakers: dict[str, str]) -> Table | None:
    word_files = layout.by_stem(".words.xml")
    values = np.full((len(transcript), len(WORD_PROSODY_COLUMNS)), np.nan, np.float32)
    for agent, path in layout.by_stem(".prosody.xml").items():
        rows = transcript.streams.get((agent.partition(".")[0], speakers.get(agent, "")))
        if rows is None or agent not in word_files:
            continue
        row_at = dict(zip(transcript.start[rows].round(3).tolist(), rows, strict=True))
        starts = {word.get(ID): word.get("starttime") for word in read_xml(word_files[agent]).iter("w")}
        for entry in read_xml(path).iter("prosody"):
            for word, _ in child_ranges(entry):
                row = row_at.get(round(parse_seconds(starts.get(word) or None, word_files[agent]), 3))
                if row is not None:
                    try:
                        values[row] = [float(entry.get(name, "nan")) for name in WORD_PROSODY_COLUMNS]
                    except ValueError:
                        raise InputError(
                            f"{word} has a value that is no number", "Unpack it again.", path=path
                        ) from None
    values[~np.isfinite(values)] = np.nan
    values[values[:, 0] == 0, :2] = np.nan  # the release writes 0 for an unvoiced word
    return Table(WORD_PROSODY_COLUMNS, values) if np.isfinite(values).any() else None
