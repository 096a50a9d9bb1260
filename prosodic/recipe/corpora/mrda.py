"""The ICSI Meeting Recorder Dialog Act files: `.dadb` has times and tags, `.trans` the marks between words."""

import math
import re
from collections import Counter
from pathlib import Path

import numpy as np

from prosodic.core.errors import InputError
from prosodic.core.files import read_lines
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.matching import keep_words, match_words
from prosodic.core.transcript import Transcript
from prosodic.formats.times import parse_seconds
from prosodic.languages.english import FILLED_PAUSES
from prosodic.languages.tokens import normalise
from prosodic.recipe.corpora.annotation import with_disfluency

_MARK = re.compile(r"[-|.?!=:]+")
_ACTS = {"s": "statement", "q": "question", "b": "backchannel", "f": "floor", "h": "floor"}
_LONGEST_REPETITION = 5
_LABELS = ("sentence", "punctuation", "dialog-act", "disfluency")


def read_meeting(dadb: Path, trans: Path) -> tuple[Transcript, dict[str, str]]:
    """The aligned words of labelled talk, and each speaker's channel."""
    marked = {line.partition(",")[0]: line.rpartition(",")[2] for _, line in read_lines(trans)}
    rows: list[tuple[str, float, float, str]] = []
    labels: list[list[str]] = []
    channels: Counter[tuple[str, str]] = Counter()
    for number, line in read_lines(dadb):
        fields = line.split(",")
        if len(fields) < 8 or any(item.count("+") < 2 for item in fields[4].split("|") if fields[4]):
            raise InputError("not an MRDA row", "Unpack the corpus again.", path=dadb, line=number)
        key, items, tag, channel, speaker = fields[2], *fields[4:8]
        if not items or tag in ("", "z"):
            continue
        timed = [item.split("+", 2) for item in items.split("|")]
        for start, end, word in timed:
            times = [math.nan if time == "XXXX" else parse_seconds(time, dadb, number) for time in (start, end)]
            rows.append((word.strip("{}<>"), times[0], times[1], speaker))
        said = [word for _, _, word in timed]
        labels += _label_row(said, marked[key].split() if key in marked else said, tag)  # Buw001.trans is cut short
        channels[speaker, channel.rpartition("-c")[2]] += len(timed)
    words, starts, ends, speakers = zip(*rows, strict=True) if rows else ((),) * 4
    columns = dict(zip(_LABELS, np.array(labels, dtype=object).reshape(-1, len(_LABELS)).T, strict=True))
    transcript = with_disfluency(Transcript.of(words, starts, ends, speakers, dadb.stem, columns))
    transcript = keep_words(transcript, transcript.end >= transcript.start)
    return transcript, {speaker: channel for (speaker, channel), _ in reversed(channels.most_common())}


def act_class(tag: str) -> str:
    """One of five classes. A quotation (`s:qy`) counts as its frame."""
    if "%" in tag or re.search(r"(^|\.)x", tag):
        return "disruption"
    return _ACTS.get(tag[:1], UNLABELLED)


def _label_row(words: list[str], marked: list[str], tag: str) -> list[list[str]]:
    plain: list[str] = []
    marks: list[str] = []
    for item in marked:
        if not _MARK.fullmatch(item):
            plain.append(item)
            marks.append("")
        elif marks:
            marks[-1] += f" {item}"
    after = marks
    if plain != words:
        after = [""] * len(words)
        for row, mark in zip(match_words(plain, words)[1], marks, strict=True):
            after[max(row, 0)] += mark
    tokens = [normalise(word).rstrip("-") for word in words]
    tags, labels = tag.split("|"), []
    for place, mark in enumerate(after):
        last = place == len(words) - 1
        ends = last or "|" in mark
        act = act_class(tags[-1] if last else tags[0])
        ending = "abandoned" if "==" in mark else "question" if "?" in mark or act == "question" else "period"
        event = _interruption(tokens, place) if "-" in mark else "fluent"
        labels.append([YES if ends else NO, ending if ends else "none", act, event])
        if ends and len(tags) > 1:
            tags.pop(0)
    return labels


def _interruption(tokens: list[str], place: int) -> str:
    """The files mark where speech broke off but not why, so the kind is read from the words."""
    if tokens[place] in FILLED_PAUSES:
        return "filled-pause"
    following = [token for token in tokens[place + 1 :] if token not in FILLED_PAUSES]
    for length in range(1, min(place + 1, len(following), _LONGEST_REPETITION) + 1):
        if tokens[place + 1 - length : place + 1] == following[:length]:
            return "repetition"
    return "repair"
