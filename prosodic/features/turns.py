"""What the other speakers do around each word. Undefined in a recording with one speaker."""

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.talk_clock import TalkClock
from prosodic.core.transcript import Transcript
from prosodic.features.streams import position, ratio, since_last

_WINDOW = 2.0  # seconds
_FAR = 60.0
_TURN_WORDS = 3  # fewer words from others are a backchannel, not a change of turn
_TIMED = (
    "turn.overlap.fraction",
    "turn.others_after.seconds",
    "turn.others_recent.seconds",
    "turn.others_next.seconds",
    "turn.others_next_onset.seconds",
    "turn.others_last_onset.seconds",
)


def turn_features(transcript: Transcript) -> dict[str, Array]:
    features = {name: np.full(len(transcript), np.nan) for name in _TIMED}
    between = np.full(len(transcript), np.nan)
    shared = np.zeros(len(transcript), dtype=bool)
    next_start = transcript.shifted(transcript.start, 1)
    clock = transcript.clock()
    for rows in transcript.recordings.values():
        streams = np.unique(transcript.stream_codes[rows], return_inverse=True)[1]
        if not streams.any():
            continue
        shared[rows] = True
        start, end = transcript.start[rows], transcript.end[rows]
        between[rows] = _words_between(clock[rows], streams)
        timed = end >= start
        if timed.any():
            activity = _activity(start[timed], end[timed], next_start[rows][timed], streams[timed])
            for name, values in zip(_TIMED, activity, strict=True):
                features[name][rows[timed]] = values.round(4)

    before = transcript.shifted(between, -1)
    turn_start, places = since_last(transcript, before >= _TURN_WORDS), position(transcript)
    return features | {
        "turn.others_after.words": between,
        "turn.others_before.words": before,
        "turn.change_after.flag": np.sign(between),
        "turn.next_overlap.fraction": transcript.shifted(features["turn.overlap.fraction"], 1),
        "turn.in_turn.words": np.where(shared, places - places[turn_start] + 1, np.nan),
        "turn.in_turn.seconds": np.where(shared, transcript.end - transcript.start[turn_start], np.nan).round(4),
    }


def _words_between(clock: Array, streams: Array) -> Array:
    """How many words others start before this speaker's next."""
    everyone, own_order = np.sort(clock), np.argsort(streams, kind="stable")
    now, following = clock[own_order[:-1]], clock[own_order[1:]]
    count = (np.searchsorted(everyone, following) - np.searchsorted(everyone, now, side="right")).clip(0)
    between = np.full(len(clock), np.nan)
    between[own_order[:-1]] = np.where(np.diff(streams[own_order]) == 0, count, np.nan)
    return between


def _activity(start: Array, end: Array, next_start: Array, streams: Array) -> list[Array]:
    # Each stream gets a stretch of the time axis to itself, so one pass finds every speaker's own talk.
    own_axis = streams * (end.max() + 2 * _WINDOW + 1)
    everyone, own = TalkClock(start, end), TalkClock(start + own_axis, end + own_axis)

    def others_until(times: Array) -> Array:
        return everyone.until(times) - own.until(times + own_axis)

    at_end = others_until(end)
    order = np.lexsort((streams, start))
    onsets, speakers = np.append(start[order], np.inf), np.append(streams[order], -1)
    run_starts = np.flatnonzero(np.diff(speakers, prepend=-2))
    run = np.cumsum(np.diff(speakers, prepend=-2) != 0) - 1
    after = np.searchsorted(onsets, end)
    before = (after - 1).clip(0)
    after = np.where(speakers[after] == streams, run_starts[(run[after] + 1).clip(max=run[-1])], after)
    before = np.where(speakers[before] == streams, run_starts[run[before]] - 1, before)
    return [
        ratio(at_end - others_until(start), end - start).clip(0),
        (others_until(np.maximum(next_start, end)) - at_end).clip(0),
        (at_end - others_until(end - _WINDOW)).clip(0),
        (others_until(end + _WINDOW) - at_end).clip(0),
        np.minimum(onsets[after] - end, _FAR),
        np.where(before < 0, _FAR, (end - onsets[before]).clip(0, _FAR)),
    ]
