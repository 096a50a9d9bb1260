"""Subtitles that came fit to broadcast keep their cues."""

from itertools import pairwise

import numpy as np

from prosodic.core.arrays import Mask, Strings, map_distinct
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.formats.document import Cue, Line
from prosodic.languages.english import LEANING
from prosodic.languages.other import width
from prosodic.pipeline.options import Options

_BRIEF_SHARE, _STRANDING_SHARE = 0.25, 0.06  # of the cues; more shows that they were cut by rote
_ROUNDING = 0.002  # seconds


def given_cues(
    words: Transcript, speakers: Strings, spaced: Mask, options: Options, names_take_room: bool
) -> list[Cue]:
    """The cues that one recording came with, if they meet the limits; else none."""
    breaks = words.labels.get(notes.BREAK)
    if breaks is None or not len(words) or breaks[-1] != notes.CUE:
        return []
    line_stops, cue_stops = np.flatnonzero(breaks != UNLABELLED) + 1, np.flatnonzero(breaks == notes.CUE) + 1
    line_firsts, cue_firsts = np.append(0, line_stops[:-1]), np.append(0, cue_stops[:-1])
    turn = np.append(True, speakers[1:] != speakers[:-1])
    names = turn * names_take_room * map_distinct(lambda name: width(name) + 2 * bool(name), speakers, int)
    lengths = np.add.reduceat(map_distinct(width, words.word, int) + spaced + names, line_firsts) - spaced[line_firsts]
    lines_before = line_firsts.searchsorted(np.append(cue_firsts, len(words)))
    start, end = words.start[cue_firsts], words.end[cue_stops - 1]
    fit = (
        ((lengths <= options.max_line_length) | (line_stops - line_firsts == 1)).all()
        and np.diff(lines_before).max() <= options.max_lines
        and turn.sum() == turn[line_firsts].sum()
        and (end - start <= options.max_cue_seconds + _ROUNDING).all()
        and (start[1:] >= end[:-1]).all()
        and np.mean(end - start < options.min_cue_seconds - _ROUNDING) <= _BRIEF_SHARE
        and np.mean([word.lower() in LEANING for word in words.word[cue_stops - 1]]) <= _STRANDING_SHARE
    )
    if not fit:
        return []
    spans = zip(line_firsts.tolist(), line_stops.tolist(), strict=True)
    lines = [Line(np.arange(first, stop), speakers[first], bool(turn[first])) for first, stop in spans]
    cue_lines = (lines[first:stop] for first, stop in pairwise(lines_before.tolist()))
    return list(map(Cue, start.tolist(), end.tolist(), cue_lines))


def noting_finished(words: Transcript, options: Options) -> Transcript:
    """Someone has been over such subtitles, so their marks stay too."""
    if notes.BREAK not in words.labels or notes.CUE not in words.labels[notes.BREAK]:
        return words
    finished = words.label(notes.FINISHED).copy()
    for rows in words.recordings.values():
        own = words if len(rows) == len(words) else words.take(rows)
        if given_cues(own, own.speaker, own.label(notes.SPACE_BEFORE) != NO, options, names_take_room=False):
            finished[rows] = YES
    return words.with_labels({notes.FINISHED: finished})
