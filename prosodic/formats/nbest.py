"""Kaldi's N-best files: `text`, `ac_cost` and `lm_cost`, keyed `<segment>-<rank>`.

`words.ctm` (from `nbest-to-ctm`, with words for symbols) adds times, and `segments` places segments in utterances.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import write_text
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import read_keyed, write_keyed
from prosodic.formats.transcripts.ctm import format_ctm, read_ctm
from prosodic.formats.utterances import parse_segment, read_matching

NBEST = "nbest"  # the folder of lists in a data directory


@dataclass(frozen=True)
class Entry:
    utterance: str
    segment: str
    span: tuple[float, float]
    rank: int  # from 1
    acoustic_cost: float
    lm_cost: float
    words: Transcript  # times count from the start of the utterance

    @property
    def key(self) -> str:
        return f"{self.segment}-{self.rank}"


def write_nbest(folder: Path, entries: Iterable[Entry]) -> None:
    keyed = {entry.key: entry for entry in entries}
    write_keyed(folder / "text", {key: " ".join(entry.words.word) for key, entry in keyed.items()})
    write_keyed(folder / "ac_cost", {key: f"{entry.acoustic_cost:.3f}" for key, entry in keyed.items()})
    write_keyed(folder / "lm_cost", {key: f"{entry.lm_cost:.3f}" for key, entry in keyed.items()})
    spans = {e.segment: f"{e.utterance} {e.span[0]:.3f} {e.span[1]:.3f}" for e in keyed.values()}
    write_keyed(folder / "segments", spans)
    timed = (
        Transcript.of(e.words.word, e.words.start - round(e.span[0], 3), e.words.end - round(e.span[0], 3), "1", key)
        for key, e in sorted(keyed.items())
    )
    rows = Transcript.concatenate(timed)
    write_text(folder / "words.ctm", format_ctm(rows.with_times(rows.start.clip(0), rows.end.clip(0))))


def read_nbest(folder: Path) -> list[Entry]:
    """In time order within each utterance, and by rank within each segment."""
    texts = read_keyed(folder / "text")
    acoustic, lm = (_read_costs(folder / name, texts.keys()) for name in ("ac_cost", "lm_cost"))
    placed = read_keyed(folder / "segments") if (folder / "segments").exists() else {}
    timed = read_ctm(folder / "words.ctm") if (folder / "words.ctm").exists() else Transcript.of([])
    timed = timed.take(timed.word != "<eps>")
    entries = []
    for key, (line, text) in texts.items():
        segment, _, rank = key.rpartition("-")
        if not rank.isdecimal():
            raise InputError(f"{key!r} has no rank", "Key each line <segment>-<rank>.", path=folder / "text", line=line)
        utterance, start, end = (segment, 0.0, math.inf)
        if segment in placed:
            utterance, start, end = parse_segment(placed[segment], folder / "segments")
        words = Transcript.of(text.split())
        if (rows := timed.recordings.get(key)) is not None:
            if len(rows) != len(words):
                cause = f"{key} has {len(words)} words here but {len(rows)} in words.ctm"
                raise InputError(cause, "Make both from one N-best archive.", path=folder / "text", line=line)
            words = words.with_times(timed.start[rows] + start, timed.end[rows] + start)
        entries.append(Entry(utterance, segment, (start, end), int(rank), acoustic[key], lm[key], words))
    return sorted(entries, key=lambda entry: (entry.utterance, entry.span, entry.segment, entry.rank))


def _read_costs(path: Path, keys: Iterable[str]) -> dict[str, float]:
    path.stat()
    costs = {}
    for key, (line, value) in read_matching(path, set(keys)).items():
        try:
            costs[key] = float(value)
        except ValueError:
            costs[key] = math.nan
        if not math.isfinite(costs[key]):
            raise InputError(f"{value[:40]!r} is not a cost", "Write one number a line.", path=path, line=line)
    return costs
