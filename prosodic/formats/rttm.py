"""RTTM speaker turns: `SPEAKER recording channel start duration <NA> <NA> name ...`."""

import re
from dataclasses import replace

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, numbered_lines, read_any_text
from prosodic.core.talk_clock import TalkClock
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import field
from prosodic.formats.times import parse_seconds, possible

_OTHER_RECORDS = (
    *("SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX", "NON-SPEECH"),
    *("FILLER", "EDIT", "IP", "SU", "CB", "A/P"),
)
# pyannote writes a file's name with its spaces, so the fields are found from the <NA> that follows the times.
_TURN = re.compile(
    r"SPEAKER\s+(.+?)\s+\S+\s+(\S+)\s+(\S+)\s+<NA>\s+\S+\s+(.+?)(?:\s+(?:<NA>|[\d.]+)(?:\s+<NA>)?)?", re.I
)
# Overlap with the word decides; talk further and further away breaks ties.
_REACH_AND_WEIGHT = ((0.0, 1.0), (0.3, 1e-3), (2.0, 1e-5), (60.0, 1e-8))


def read_rttm(path: StrPath) -> Transcript:
    """A row for each turn, with no word."""
    starts, ends, speakers, recordings = [], [], [], []
    for number, line in numbered_lines(read_any_text(path), path):
        fields = line.split()
        if line.startswith(";;") or fields[0].upper() in _OTHER_RECORDS:
            continue
        if fields[0].upper() != "SPEAKER" or len(fields) < 8:
            remedy = "Write: SPEAKER recording 1 start duration <NA> <NA> name."
            raise InputError("not an RTTM speaker turn", remedy, path=path, line=number)
        spaced = _TURN.fullmatch(line) if len(fields) > 10 or fields[5] != "<NA>" else None
        recording, start, duration, speaker = (
            spaced.groups() if spaced else (fields[1], fields[3], fields[4], fields[7])
        )
        starts.append(parse_seconds(start, path, number, any_number=True))
        ends.append(starts[-1] + parse_seconds(duration, path, number, any_number=True))
        speakers.append(speaker)
        recordings.append(recording)
    turns = possible(Transcript.of([""] * len(starts), starts, ends, speakers, recordings))
    return turns.take(turns.start <= turns.end)


def with_speakers(transcript: Transcript, path: StrPath) -> Transcript:
    """Each word gets the speaker whose turns overlap it most, or else lie nearest."""
    turns, timed, speakers = read_rttm(path), transcript.with_estimated_times(), transcript.speaker.copy()
    if np.isnan(timed.start).any():
        raise InputError("the words have no times to match the turns to", "Give --audio, or timed words.", path=path)
    one_each = len(turns.recordings) == len(transcript.recordings) == 1
    for name, rows in transcript.recordings.items():
        own = turns if one_each else turns.take(turns.recordings.get(name, turns.recordings.get(field(name), slice(0))))
        if not len(own):
            raise InputError(f"no turn is for the recording {name!r}", "Name it in column 2.", path=path)
        best = np.full(len(rows), -1.0)
        for (_, speaker), members in own.streams.items():
            talk = TalkClock(own.start[members], own.end[members])
            score = sum(
                weight * (talk.until(timed.end[rows] + reach) - talk.until(timed.start[rows] - reach)).round(6)
                for reach, weight in _REACH_AND_WEIGHT
            )
            speakers[rows[score > best]], best = speaker, np.maximum(best, score)
        if (best == 0).mean() > 0.5:
            raise InputError("most words are far from every turn", "Give both in seconds of one recording.", path=path)
    return replace(transcript, speaker=speakers)
