"""Kaldi data directories. Any layout is read; we write one utterance a stream."""

import re
import sys
from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from prosodic.core.arrays import Array, factorise, group_rows
from prosodic.core.dataset import WORD_PROSODY_COLUMNS, Dataset, Table
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_text, write_text
from prosodic.core.transcript import Transcript
from prosodic.formats.ark import Archive, write_word_table
from prosodic.formats.keyed import utterance_id, write_keyed
from prosodic.formats.transcripts.ctm import format_ctm, parse_numbered_ctm
from prosodic.formats.utterances import FIX, Utterance, read_matching, read_sides, read_utterances
from prosodic.languages.tokens import normalise

WORD_PROSODY = "word_prosody.scp"
_SEGMENT_SLACK = 0.5  # seconds; Kaldi's extract-segments allows the same overshoot
_PHONE_DECORATION = re.compile(r"\d?(_[BIES])?$")
_SILENT_PHONES = frozenset({"SIL", "SP", "SPN", "NSN", "LAU", "<EPS>", ""})

Utterances = dict[str, Utterance]


def read_datadir(path: StrPath, in_file_order: bool = False) -> Dataset:
    """The words in spoken order. Edges of `segments` leave no trace, except as the only times of untimed words."""
    folder = Path(path)
    utterances = read_utterances(folder)
    transcript = _read_words(folder, utterances)
    transcript = transcript if in_file_order else transcript.take(transcript.spoken_order())
    audio = {(u.meeting, u.speaker): u.audio for u in utterances.values() if u.audio}
    channels = {(u.meeting, u.speaker): u.channel for u in utterances.values() if u.channel is not None}
    phones = read_phones(folder / "phones.ctm", utterances) if (folder / "phones.ctm").exists() else None
    return Dataset(transcript, audio, phones, _read_word_prosody(folder / WORD_PROSODY, transcript), channels)


def _read_word_prosody(scp: Path, transcript: Transcript) -> Table | None:
    if not scp.exists():
        return None
    if not set(WORD_PROSODY_COLUMNS) <= set((archive := Archive(scp)).names):
        remedy = f"List the columns, one a line: {', '.join(WORD_PROSODY_COLUMNS)}."
        raise InputError("a column is not named", remedy, path=scp.with_suffix(".columns"))
    return archive.word_table(transcript, WORD_PROSODY_COLUMNS)


def read_phones(path: Path, utterances: Utterances) -> Transcript:
    phones, _, _ = read_placed_ctm(path, utterances)
    return bare_phones(phones.take(phones.time_order()))


def bare_phones(phones: Transcript) -> Transcript:
    """Without silences, stress marks or Kaldi's word-position suffixes."""
    codes, symbols = factorise(phones.word)
    bare = [_PHONE_DECORATION.sub("", symbol.upper(), 1) for symbol in symbols]
    spoken = np.array([symbol not in _SILENT_PHONES for symbol in bare], dtype=bool)
    return replace(phones, word=np.array(bare, dtype=object)[codes]).take(spoken[codes])


def _read_words(folder: Path, utterances: Utterances) -> Transcript:
    if not (folder / "text").is_file():
        raise InputError("the data directory has no `text`", "Write each utterance's words there.", path=folder)
    texts = read_matching(folder / "text", utterances)
    keys = sorted(utterances, key=lambda key: (utterances[key].meeting, utterances[key].start, key))
    words = [list(map(sys.intern, texts[key].value.split())) for key in keys]
    counts = np.array([len(row) for row in words], dtype=np.int64)
    transcript = Transcript.of(
        list(chain.from_iterable(words)),
        speaker=np.repeat(np.array([utterances[key].speaker for key in keys], dtype=object), counts),
        recording=np.repeat(np.array([utterances[key].meeting for key in keys], dtype=object), counts),
        labels={file.name.partition(".")[2]: _read_labels(file, keys, counts) for file in folder.glob("labels.*")},
    )
    owners = np.repeat(np.array(keys, dtype=object), counts)
    if (folder / "words.ctm").exists():
        return _add_word_times(transcript, owners, folder / "words.ctm", utterances)
    for key, last, count in zip(keys, np.cumsum(counts) - 1, counts, strict=True):
        if count and (folder / "segments").exists():
            transcript.start[last - count + 1] = utterances[key].start
            transcript.end[last] = utterances[key].end if np.isfinite(utterances[key].end) else np.nan
    return transcript


def _read_labels(path: Path, keys: list[str], counts: Array) -> list[str]:
    entries = read_matching(path, set(keys))
    labels: list[str] = []
    for key, count in zip(keys, counts, strict=True):
        values = entries[key].value.split()
        if len(values) != count:
            cause = f"{len(values)} labels for the {count} words of {key}"
            raise InputError(cause, "Write one label a word, or `_` for none.", path=path, line=entries[key].line)
        labels += map(sys.intern, values)
    return labels


def _add_word_times(transcript: Transcript, owners: Array, path: Path, utterances: Utterances) -> Transcript:
    wanted = _rows_by_value(owners)
    texts = {key: transcript.word[wanted[key]] for key in utterances}
    timed, timed_owners, lines = read_placed_ctm(path, utterances, texts)
    order = np.flatnonzero(timed.word != "<eps>")
    found = _rows_by_value(timed_owners[order])
    partner, place_in_file = np.empty((2, len(transcript)), dtype=np.int64)
    segment_start = np.empty(len(transcript))
    for key in utterances:
        rows, timed_rows = wanted[key], order[found[key]]
        if not np.array_equal(transcript.word[rows], timed.word[timed_rows]):
            timed_rows = timed_rows[timed.take(timed_rows).time_order()]
        shared = min(len(rows), len(timed_rows))
        for place in np.flatnonzero(transcript.word[rows[:shared]] != timed.word[timed_rows[:shared]]):
            word, other = transcript.word[rows[place]], timed.word[timed_rows[place]]
            if normalise(word) != normalise(other):
                cause = f"word {place + 1} of {key} is {other!r} here but {word!r} in `text`"
                raise InputError(cause, "Make the two files agree.", path=path, line=lines[timed_rows[place]])
        if len(rows) != len(timed_rows):
            cause = f"{key} has {len(timed_rows)} words here but {len(rows)} in `text`"
            line = lines[timed_rows[-1]] if len(timed_rows) else None
            raise InputError(cause, "List every word once, with `*` for an unknown time.", path=path, line=line)
        partner[rows], place_in_file[rows] = timed_rows, np.sort(timed_rows)
        segment_start[rows] = utterances[key].start
    order = np.lexsort((place_in_file, segment_start))
    return transcript.with_times(timed.start[partner], timed.end[partner]).take(order)


def _rows_by_value(values: Array) -> dict[str, Array]:
    codes, distinct = factorise(values)
    return defaultdict(lambda: np.empty(0, dtype=np.int64), zip(distinct, group_rows(codes), strict=True))


def read_placed_ctm(
    path: Path, utterances: Utterances, texts: Mapping[str, Array] | None = None
) -> tuple[Transcript, Array, Array]:
    """Rows with their utterance's stream and recording-relative times; each row's utterance; each row's line.

    `texts`, the words of each utterance, settle whose a word is where segments overlap.
    """
    rows, lines = parse_numbered_ctm(read_text(path), path)
    by_recording = _segments_by_ctm_key(path.parent, utterances)
    owners, start, end = np.empty(len(rows), dtype=object), rows.start.copy(), rows.end.copy()
    for (name, channel), members in rows.streams.items():
        if name in utterances:
            utterance = utterances[name]
            owners[members] = name
            start[members] += utterance.start
            end[members] += utterance.start
            outside = members[end[members] > utterance.end + _SEGMENT_SLACK]
            remedy = "Where column 1 is an utterance, times count from the start of that utterance."
        elif keys := by_recording.get((name, channel)) or by_recording.get((name, "")):
            opens, closes = np.array([(utterances[key].start, utterances[key].end) for key in keys]).T
            middle = (start[members] + end[members]) / 2
            chosen = (np.searchsorted(opens, middle, side="right") - 1).clip(0)
            if texts and (opens[1:] < np.maximum.accumulate(closes)[:-1]).any():
                chosen = _by_their_words(
                    rows.word[members], middle, [texts[key] for key in keys], opens, closes, chosen
                )
            owners[members] = np.array(keys, dtype=object)[chosen]
            outside = members[(middle < opens[chosen] - _SEGMENT_SLACK) | (middle > closes[chosen] + _SEGMENT_SLACK)]
            outside = np.array([row for row in outside if len(bare_phones(rows.take(slice(row, row + 1))))])
            remedy = "Where column 1 is a recording, times count from the start of that recording."
        else:
            raise InputError(f"{name!r} is no utterance or recording here", FIX, path=path, line=lines[members[0]])
        if len(outside):
            raise InputError("this lies outside its segment", remedy, path=path, line=lines[outside[0]])
    codes, keys = factorise(owners)
    speakers = np.array([utterances[key].speaker for key in keys], dtype=object)[codes]
    meetings = np.array([utterances[key].meeting for key in keys], dtype=object)[codes]
    return Transcript(rows.word, start, end, speakers, meetings), owners, lines


def _by_their_words(
    words: Array, middle: Array, texts: list[Array], opens: Array, closes: Array, latest: Array
) -> Array:
    """Of the segments around each word, the last to begin that expects this word next."""
    waiting, chosen = [deque(map(normalise, text)) for text in texts], latest.copy()
    reached = np.maximum.accumulate(closes) + _SEGMENT_SLACK
    for row in np.argsort(middle, kind="stable"):
        token, around = normalise(words[row]), range(latest[row], reached.searchsorted(middle[row]) - 1, -1)
        expecting = [i for i in around if waiting[i] and waiting[i][0] == token]
        if expecting:
            chosen[row] = next((i for i in expecting if middle[row] <= closes[i]), expecting[0])
            waiting[chosen[row]].popleft()
    return chosen


def _segments_by_ctm_key(folder: Path, utterances: Utterances) -> dict[tuple[str, str], list[str]]:
    """Utterances in time order under each pair of CTM columns 1 and 2 that may name them; "" is any channel."""
    sides = read_sides(folder)
    found = defaultdict(list)
    for key, utterance in sorted(utterances.items(), key=lambda item: item[1].start):
        names = {(utterance.wav_key, ""), (utterance.meeting, utterance.speaker)}
        if utterance.wav_key in sides:
            names.add(sides[utterance.wav_key])
        for name in names:
            found[name].append(key)
    return found


def write_datadir(path: StrPath, dataset: Dataset) -> None:
    """Write into an empty or new folder. `utt2spk` comes last: without it nothing takes the folder for finished."""
    folder, transcript = Path(path), dataset.transcript
    if (folder / "utt2spk").exists():
        raise InputError("a data directory is already there", "Remove it or name another folder.", path=folder)
    streams = {utterance_id(key): key for key in transcript.streams}
    if len(streams) != len(transcript.streams) or any(
        name.split() != [name] for key in transcript.streams for name in key
    ):
        raise InputError("speaker and recording ids do not give distinct, space-free utterance ids", "Rename them.")

    def write_per_word(name: str, values: Array) -> None:
        write_keyed(folder / name, {u: " ".join(values[transcript.streams[key]]) for u, key in streams.items()})

    write_per_word("text", transcript.word)
    for name, values in transcript.labels.items():
        write_per_word(f"labels.{name}", values)
    if np.isfinite(transcript.start).any() or len(transcript.streams) > len(transcript.recordings):
        write_text(folder / "words.ctm", _format_utterance_ctm(transcript))
    if dataset.phones is not None:
        write_text(folder / "phones.ctm", _format_utterance_ctm(dataset.phones))
    if dataset.word_prosody is not None:
        write_word_table(folder / WORD_PROSODY, [(transcript, dataset.word_prosody)])
    if dataset.audio:
        write_keyed(folder / "wav.scp", {u: dataset.audio[key] for u, key in streams.items()})
    write_keyed(folder / "utt2meeting", {u: meeting for u, (meeting, _) in streams.items()})
    write_speakers(folder, {u: speaker for u, (_, speaker) in streams.items()})


def write_speakers(folder: Path, speakers: dict[str, str]) -> None:
    by_speaker = defaultdict(list)
    for key in sorted(speakers):
        by_speaker[speakers[key]].append(key)
    write_keyed(folder / "spk2utt", {speaker: " ".join(keys) for speaker, keys in by_speaker.items()})
    write_keyed(folder / "utt2spk", speakers)


def _format_utterance_ctm(transcript: Transcript) -> str:
    """By utterance, unless a word has no time: row order is then the only record of who spoke when."""
    ids = np.array([utterance_id(key) for key in transcript.streams], dtype=object)
    rows = Transcript.of(transcript.word, transcript.start, transcript.end, "1", ids[transcript.stream_codes])
    if not np.isnan(transcript.start).any():
        rows = rows.take(np.argsort(np.argsort(np.argsort(ids))[transcript.stream_codes], kind="stable"))
    return format_ctm(rows)
