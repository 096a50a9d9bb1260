"""The id tables of a Kaldi data directory, checked against each other."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.formats.keyed import Entry, read_keyed
from prosodic.formats.times import parse_seconds

FIX = "Correct the ids, or run utils/fix_data_dir.sh to drop the utterances that do not match."
_OPEN_END = re.compile(r"-1(\.0*)?")


@dataclass(frozen=True)
class Utterance:
    speaker: str
    meeting: str
    wav_key: str
    audio: str | None
    start: float = 0.0
    end: float = math.inf
    channel: int | None = None  # of the audio, from a fifth column of `segments`


def read_utterances(folder: Path) -> dict[str, Utterance]:
    if not (folder / "utt2spk").is_file():
        raise InputError("not a data directory: it has no utt2spk", "Check the path.", path=folder)
    speakers = _single_values(folder / "utt2spk", read_keyed(folder / "utt2spk"))
    meetings = _single_values(folder / "utt2meeting", read_matching(folder / "utt2meeting", speakers))
    entries = read_matching(folder / "segments", speakers)
    segments = {key: parse_segment(entry, folder / "segments") for key, entry in entries.items()}
    channels = {key: int(fields[3]) for key, entry in entries.items() if len(fields := entry.value.split()) > 3}
    sides = read_sides(folder)
    counts = Counter(name for name, _ in sides.values())
    conversations = {wav_key: name for wav_key, (name, _) in sides.items() if counts[name] > 1}
    wav_keys = {segment[0] for segment in segments.values()} or speakers.keys()
    audio = read_matching(folder / "wav.scp", wav_keys)
    utterances = {}
    for key, speaker in speakers.items():
        wav_key, start, end = segments.get(key, (key, 0.0, math.inf))
        if segments and speaker == key:  # Kaldi's way to say that the speaker is unknown
            speaker = wav_key
        source = audio[wav_key].value if audio else None
        meeting = meetings.get(key) or conversations.get(wav_key, wav_key)
        utterances[key] = Utterance(speaker, meeting, wav_key, source, start, end, channels.get(key))
    return utterances


def read_sides(folder: Path) -> dict[str, tuple[str, str]]:
    """The conversation and the channel of each recording, from `reco2file_and_channel`."""
    path = folder / "reco2file_and_channel"
    pairs = {key: entry.value.split() for key, entry in (read_keyed(path) if path.exists() else {}).items()}
    return {key: (pair[0], pair[1]) for key, pair in pairs.items() if len(pair) == 2}


def read_matching(path: Path, keys: Collection[str]) -> dict[str, Entry]:
    """An optional table that, if present, has exactly these keys."""
    if not path.exists():
        return {}
    entries = read_keyed(path)
    for key, entry in entries.items():
        if key not in keys:
            raise InputError(f"{key!r} is not in utt2spk or segments", FIX, path=path, line=entry.line)
    for key in keys:
        if key not in entries:
            raise InputError(f"no line for {key!r}", FIX, path=path)
    return entries


def _single_values(path: Path, entries: dict[str, Entry]) -> dict[str, str]:
    for entry in entries.values():
        if len(entry.value.split()) != 1:
            raise InputError("2 fields are needed", "Write an utterance and one id.", path=path, line=entry.line)
    return {key: entry.value for key, entry in entries.items()}


def parse_segment(entry: Entry, path: Path) -> tuple[str, float, float]:
    fields = entry.value.split()
    if len(fields) != 3 and not (len(fields) == 4 and fields[3].isdecimal()):
        remedy = "Write: utterance recording start end [channel]."
        raise InputError("4 fields are needed", remedy, path=path, line=entry.line)
    start = parse_seconds(fields[1], path, entry.line)
    end = math.inf if _OPEN_END.fullmatch(fields[2]) else parse_seconds(fields[2], path, entry.line)
    if not end > start:
        raise InputError("the segment does not end after it starts", "Correct its times.", path=path, line=entry.line)
    return fields[0], start, end
