"""The last step: the written words of one recording as subtitles."""

from itertools import count, pairwise

import numpy as np

from prosodic.core.arrays import Floats, Mask, Probabilities, Rows, Seconds, Strings, map_distinct
from prosodic.core.compiled import compiled_later
from prosodic.core.labels import YES
from prosodic.formats import notes
from prosodic.formats.document import Cue, Document, Line
from prosodic.languages.english import FIRST_PERSON, LEANING
from prosodic.languages.marks import split_mark
from prosodic.languages.other import is_english, width
from prosodic.pipeline.breaks import choose_breaks
from prosodic.pipeline.given_cues import given_cues
from prosodic.pipeline.options import Options

_PHRASE_SECONDS = 3.0  # another speaker who talks over a sentence is shown after this much of it
_LONG_SILENCE = 2.0  # no cue spans one
_LINGER, _EARLY, _LATE = 0.3, 0.5, 0.35  # seconds that a cue stays on, or may come before or after its words
_MOST_WORDS_A_LINE = 16
_WORTH_COMPILING, _FEW_RECORDINGS = 2500, 10  # words in one recording, or recordings
_laid_out = count()  # recordings, by this process


def sentence_cues(document: Document) -> list[Cue]:
    parts = zip(document.sentences, document.sentence_rows, document.speaker_labels(), strict=True)
    return [Cue(sentence.start or 0, sentence.end or 0, [Line(rows, name, False)]) for sentence, rows, name in parts]


def broadcast_cues(document: Document, marks: Probabilities, options: Options, names_take_room: bool) -> list[Cue]:
    """`marks` is the probability of any mark after each word."""
    if not document.sentences:
        return []
    words, shown = document.transcript.with_estimated_times(), document.annotated
    speakers = np.full(len(words), "", dtype=object)
    lengths = [len(rows) for rows in document.sentence_rows]
    members = np.concatenate(document.sentence_rows)
    speakers[members] = np.repeat(np.array(document.speaker_labels(), dtype=object), lengths)
    if (shown == words.word).all() and (
        kept := given_cues(document.transcript, speakers, document.spaced, options, names_take_room)
    ):
        return kept

    began = np.repeat([sentence.start for sentence in document.sentences], lengths)
    rows = _reading_order(members, words.start[members], began)
    rows = rows[shown[rows] != ""]
    start = np.maximum.accumulate(words.start[rows])
    end = np.maximum(words.end[rows], start)
    turn = np.append(True, speakers[rows[1:]] != speakers[rows[:-1]])
    names = turn * names_take_room * map_distinct(lambda name: width(name) + 2 * bool(name), speakers[rows], int)
    turn[1:] |= words.label(notes.CLOSES_TURN)[rows[:-1]] == YES
    silence = np.append(start[1:] - end[:-1], 0).clip(0)
    placement = words.label(notes.PLACEMENT)[rows]
    forced = (silence > _LONG_SILENCE) | np.append(placement[1:] != placement[:-1], False)
    english = is_english(next(iter(document.recordings.values())).language)
    costs = break_costs(shown[rows], document.sentence_end[rows], marks[rows], silence, english)
    widths = map_distinct(width, shown[rows], int)
    columns = np.array([widths, document.spaced[rows], names, start, end, turn, forced, *costs], dtype=np.float64)

    edges = _best_edges(columns, options, dashes=not names_take_room)
    firsts = np.array([lines[0] for lines in edges])
    characters = np.add.reduceat(columns[:3].sum(axis=0), firsts)
    times = cue_times(start[firsts], np.maximum.reduceat(end, firsts), characters, options)
    return [
        Cue(*own, [Line(rows[first:stop], speakers[rows[first]], bool(turn[first])) for first, stop in pairwise(lines)])
        for own, lines in zip(times, edges, strict=True)
    ]


def _reading_order(members: Rows, start: Seconds, began: Seconds) -> Rows:
    """Sentence by sentence, except that a long one yields to what another speaker says during it."""
    phrase = began + np.floor((start - began).clip(0) / _PHRASE_SECONDS) * _PHRASE_SECONDS
    return members[np.argsort(phrase, kind="stable")]


def break_costs(
    text: Strings, ends: Mask, marks: Probabilities, silence: Seconds, english: bool
) -> tuple[Floats, Floats, Floats]:
    """Of a cue that ends after each word, of a line that does, and of going on in the same line."""
    marked = map_distinct(lambda word: bool(split_mark(word).marks), text, bool)
    cost = np.where(marked, 0.8, 2.0 - 0.45 * np.log(marks.clip(0.005, 1)) - 1.5 * silence.clip(max=1))
    capital = map_distinct(lambda word: word[:1].isupper() and word.lower() not in FIRST_PERSON, text, bool)
    splits_name = capital & np.append(capital[1:], False) & english
    splits_amount = map_distinct(lambda word: word[-1].isdigit(), text, bool)
    strands = map_distinct(lambda word: word.lower().rstrip(".") in LEANING, text, bool) & english
    strands |= np.append(
        map_distinct(lambda word: not any(map(str.isalnum, word)) and word not in ">>-«", text[1:], bool), False
    )
    awkward = ~marked * (6.0 * (splits_name | strands) + 1.5 * splits_amount)
    return np.where(ends, 0, cost + awkward), np.where(ends, 0, 0.45 * cost + 0.8 * awkward), ends * 1.2


def _best_edges(columns: Floats, options: Options, dashes: bool) -> list[list[int]]:
    """For each cue, where its lines begin, and where it stops."""
    words, lines = columns.shape[1], min(options.max_lines, columns.shape[1])
    reach = min(lines * max(_MOST_WORDS_A_LINE, options.max_line_length // 3), words)
    limits = (
        lines,
        options.max_line_length,
        options.min_cue_seconds,
        options.max_cue_seconds,
        options.max_reading_speed,
        dashes,
    )
    arrays = [
        np.array(limits, dtype=np.float64),
        np.append(0, np.full(words, np.inf)),
        np.zeros(words + 1, dtype=np.int64),
        np.zeros((words + 1, lines), dtype=np.int64),
        np.zeros((lines + 1, reach + 1)),
        np.zeros((lines + 1, reach + 1), dtype=np.int64),
    ]
    if words > _WORTH_COMPILING or next(_laid_out) >= _FEW_RECORDINGS:
        compiled_later(choose_breaks)(tuple(columns), *arrays)
    else:
        choose_breaks(columns.tolist(), *(arrays := [array.tolist() for array in arrays]))
    edges, stop = [], words
    while stop:
        edges.append([*(int(first) for first in arrays[3][stop] if first >= 0), stop])
        stop = int(arrays[2][stop])
    return edges[::-1]


def cue_times(start: Seconds, end: Seconds, characters: Floats, options: Options) -> list[tuple[float, float]]:
    """Each cue stays up as long as its reading needs, where the next allows. They are whole milliseconds."""
    shortest, longest = np.ceil(1000 * options.min_cue_seconds), np.floor(1000 * options.max_cue_seconds)
    wanted = np.maximum(np.ceil(1000 * characters / options.max_reading_speed), shortest).tolist()
    starts, ends = np.rint(1000 * start).tolist(), np.rint(1000 * (end + _LINGER)).tolist()
    times, free = [], 0.0
    for first, last, needed, following in zip(starts, ends, wanted, [*starts[1:], np.inf], strict=True):
        first = max(first, free)
        if following - first < shortest:  # take the silence before it, and then a little of the next cue's time
            first = max(following - shortest, first - 1000 * _EARLY, free)
            following = max(min(first + shortest, following + 1000 * _LATE), first + 1)
        free = min(max(last, first + needed), following, first + longest)
        times.append((first / 1000, free / 1000))
    return times
