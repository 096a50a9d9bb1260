"""The numbers that a network reads beside each word. A tagger's folder lists its own by name."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from prosodic.core.arrays import Array, Floats, Rows, factorise
from prosodic.core.transcript import Transcript
from prosodic.features.columns import COLUMNS, chosen
from prosodic.features.duration_statistics import DurationStatistics
from prosodic.features.table import timing_columns

_PAUSE = "pause.after.seconds"
_KNOWN = "known:"  # before a column's name: whether it could be measured
_LIMIT = 5
_STEM_LETTERS = 3
GIVEN_SENTENCES = ("given.sentence_end", "given.speaker_change")

# These columns enter as logarithms, in these units. The others are on a sensible scale already.
_LOG_UNITS = {
    _PAUSE: 0.05,
    "pause.before.seconds": 0.05,
    "duration.word.seconds": 0.1,
    "duration.run.seconds": 0.5,
    "turn.others_after.words": 1.0,
    "turn.others_before.words": 1.0,
    "turn.others_after.seconds": 0.2,
    "turn.others_next_onset.seconds": 0.2,
    "turn.others_last_onset.seconds": 0.2,
    "turn.in_turn.words": 5.0,
}


def _recurs(offset: int) -> Callable[[Transcript, Floats], Array]:
    return lambda words, _: words.token_codes[0] == words.shifted(words.token_codes[0], offset, -1)


# Inputs that are no column of the feature table, from the words and the pause after each.
_DERIVED: dict[str, Callable[[Transcript, Floats], Array]] = {
    "pause.audible": lambda _, pause: pause > 0.005,
    "pause.first_second": lambda _, pause: np.minimum(pause, 1),
    "stream.ends": lambda words, _: words.neighbour(1) < 0,
    "word.recurs_next": _recurs(1),
    "word.recurs_after_next": _recurs(2),
}

# What is known when a word has just ended. None depends on the speaker's whole stream, so live use can have them.
CAUSAL = (
    *("pause.before.seconds", "duration.word.seconds", "duration.word.z", "duration.word_local.stretch"),
    *("duration.run.seconds", "turn.others_before.words", "turn.others_recent.seconds", "turn.overlap.fraction"),
    *("turn.others_last_onset.seconds", "turn.in_turn.words", "known:duration.word.seconds"),
    *("known:pause.before.seconds", "known:turn.others_recent.seconds"),
)
STANDARD = (
    *(*CAUSAL, _PAUSE, "duration.next_word.z", "turn.others_after.words", "turn.others_after.seconds"),
    *("turn.others_next.seconds", "turn.others_next_onset.seconds", f"known:{_PAUSE}", "known:turn.others_after.words"),
    *_DERIVED,
)


def chosen_inputs(names: Sequence[str], include: str, exclude: str) -> list[str]:
    """An input that is made from a feature goes with that feature. Those made from the words always stay."""
    sources = {name: _PAUSE if name in _DERIVED and name.startswith("pause.") else name for name in names}
    sources = {name: source.removeprefix(_KNOWN) for name, source in sources.items()}
    return [name for name, source in sources.items() if source not in COLUMNS or chosen([source], include, exclude)]


def copy_names(window: int) -> list[str]:
    places = [*range(1, window + 1), "with_next", "with_previous"] if window else []
    return [f"copy.{direction}.{place}" for direction in ("ahead", "behind") for place in places]


def is_input(name: str) -> bool:
    return name.removeprefix(_KNOWN) in COLUMNS or name in (*_DERIVED, *GIVEN_SENTENCES) or name.startswith("copy.")


def input_matrix(
    transcript: Transcript, names: Sequence[str], statistics: DurationStatistics, sentences: list[Rows] | None = None
) -> Floats:
    """A row a word, then one row of padding, which the row number -1 selects."""
    places = {name: place for place, name in enumerate(names)}
    matrix = np.zeros((len(transcript) + 1, len(names)), dtype=np.float32)
    for name, values in _inputs(transcript, places, statistics, sentences):
        matrix[:-1, places[name]] = values
    matrix[np.isnan(matrix)] = 0
    return matrix.clip(-_LIMIT, _LIMIT, out=matrix)


def _inputs(
    transcript: Transcript, wanted: dict[str, int], statistics: DurationStatistics, sentences: list[Rows] | None
) -> Iterator[tuple[str, Array]]:
    for name, exact in timing_columns(transcript, statistics):
        if name in wanted:
            values = exact.astype(np.float32)
            yield name, np.log1p(np.maximum(values, 0) / _LOG_UNITS[name]) / 2 if name in _LOG_UNITS else values
        if _KNOWN + name in wanted:
            yield _KNOWN + name, np.isfinite(exact)
        if name == _PAUSE:
            pause = exact.astype(np.float32)
            yield from ((other, derive(transcript, pause)) for other, derive in _DERIVED.items() if other in wanted)
    if window := sum(name.startswith("copy.ahead.") and name[-1].isdigit() for name in wanted):
        yield from zip(copy_names(window), copy_columns(transcript, window), strict=True)
    if sentences is not None:
        yield from zip(GIVEN_SENTENCES, _sentence_columns(transcript, sentences), strict=True)


def _sentence_columns(transcript: Transcript, sentences: list[Rows]) -> Array:
    order, columns = np.concatenate(sentences), np.zeros((2, len(transcript)), dtype=bool)
    columns[0, [rows[-1] for rows in sentences]] = True
    columns[1, order[:-1]] = np.diff(transcript.stream_codes[order]) != 0
    return columns


def copy_columns(transcript: Transcript, window: int) -> list[Array]:
    """A repair is a rough copy of what it retracts, which a BiLSTM cannot see unaided.

    Ahead, then behind: whether the word (1) or its beginning (0.5) recurs at each distance, and whether it does so
    together with the next word, or the one before.
    """
    codes, tokens = transcript.token_codes
    stems = factorise(token.partition("'")[0].rstrip("-")[:_STEM_LETTERS] for token in tokens)[0][codes]
    columns = []
    for direction in (1, -1):
        offsets = range(direction, direction * (window + 1), direction)
        same = [[key == transcript.shifted(key, offset, -1) for offset in offsets] for key in (codes, stems)]
        likeness = list(np.array(same, dtype=np.float32).mean(axis=0))
        pairs = [np.max([like * transcript.shifted(like, side, 0) for like in likeness], axis=0) for side in (1, -1)]
        columns += likeness + pairs
    return columns
