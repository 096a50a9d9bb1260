"""Every column of the word table, declared once: its name, the evidence that it needs and how far it looks ahead.

A name is `<kind>.<family>.<variant>`. The variants of a family differ only in how they are normalised. A column's
group is its kind, but for the durations that depend on pauses, which are the group `rhythm`.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

WORDS, TIMES, SPEAKERS, PHONES, WORD_PROSODY, AUDIO, OWN = EVIDENCE = (
    *("words", "times", "speakers", "phones", "word-level F0 and energy", "audio", "own features"),
)
PROSODIC_GROUPS = ("pause", "rhythm", "duration", "pitch", "energy")
OWN_GROUP = "own"  # a researcher's, which are not declared here
GROUPS = (*PROSODIC_GROUPS, "turn", OWN_GROUP)


class Ahead(IntEnum):
    """What must have happened before a word's value is known."""

    NOTHING = 0  # the word has ended
    GAP = 1  # the next word has begun
    WORD = 2  # the next word has ended
    PHRASE = 3  # a few more words or seconds have passed


class Column(NamedTuple):
    name: str
    evidence: str
    ahead: Ahead
    fitted: bool  # to more of the speaker's talk, before and after: a mean over the stream, or a line through F0


_FITTED_VARIANTS = ("speaker_stretch", "speaker_z", "stylised", "stylised_over_baseline", "stylised_z", "stylised_hz")


def _declare(
    kind: str, evidence: str, variants: str, fitted: bool = False, **families_by_ahead: str
) -> Iterator[Column]:
    for ahead, families in families_by_ahead.items():
        for family in families.split():
            for variant in variants.split():
                is_fitted = fitted or variant in _FITTED_VARIANTS
                yield Column(f"{kind}.{family}.{variant}", evidence, Ahead[ahead.upper()], is_fitted)


def _timing() -> Iterator[Iterable[Column]]:
    yield _declare("pause", TIMES, "seconds", nothing="before", gap="after", phrase="after_next")
    lengths = "seconds z stretch speaker_stretch per_syllable"
    yield _declare("duration", TIMES, lengths, nothing="word previous_word", word="next_word")
    yield _declare("duration", TIMES, "stretch", nothing="word_local rate", phrase="next_rate rate_across")
    yield _declare("duration", TIMES, "stretch z", word="word_across")
    yield _declare("duration", TIMES, "per_syllable", nothing="rate")


def _rhythm() -> Iterator[Iterable[Column]]:
    yield _declare("duration", TIMES, "seconds words", nothing="run long_run", phrase="next_run next_long_run")
    gaps = "isolated_after gaps_across with_gap_after"
    yield _declare("duration", TIMES, "seconds", gap=gaps, phrase="next_isolated next_gaps_across")
    yield _declare("duration", TIMES, "z", gap="nothing_after silence_after")


def _phones() -> Iterator[Iterable[Column]]:
    regions = "last_vowel last_rhyme last_syllable first_syllable last_phone first_phone vowels phones"
    own, following = f"{regions} previous_last_rhyme", " ".join(f"next_{name}" for name in regions.split())
    yield _declare("duration", PHONES, "seconds z speaker_z ratio", nothing=own, word=following)
    longest = {"nothing": "longest_vowel longest_phone", "word": "next_longest_vowel next_longest_phone"}
    yield _declare("duration", PHONES, "seconds z", False, **longest)
    yield _declare("duration", PHONES, "z", nothing="last_rhyme_local", word="last_rhyme_across")


def _pitch() -> Iterator[Iterable[Column]]:
    levels = "word_min word_max word_mean word_first word_last window_min window_max window_mean last_voiced_mean"
    yield _declare(
        "pitch",
        AUDIO,
        "raw_hz raw_over_baseline stylised_over_baseline stylised_z speaker_z",
        nothing=f"{levels} previous_mean previous_last",
        word="next_min next_max next_mean next_first next_window_min next_window_max next_window_mean",
    )
    slopes = {"nothing": "word_slope window_slope last_voiced_slope", "word": "next_slope next_window_slope"}
    yield _declare("pitch", AUDIO, "raw stylised", True, **slopes)
    moves = "word_range window_range word_fall word_rise word_over_previous word_over_context"
    yield _declare("pitch", AUDIO, "raw stylised speaker_z", nothing=moves, word="next_range", phrase="across_context")
    yield _declare("pitch", AUDIO, "raw stylised", nothing="word_peak_position")
    resets = "across_edges across_mean across_min across_max across_extremes across_window_mean across_window_extremes"
    yield _declare("pitch", AUDIO, "raw stylised stylised_hz speaker_z", word=resets)
    own_pieces = "word_last_piece word_steepest_rise word_steepest_fall"
    yield _declare("pitch", AUDIO, "slope", True, nothing=own_pieces, word="next_first_piece across_pieces")
    shares = "word_voiced window_voiced word_halved window_halved"
    yield _declare("pitch", AUDIO, "share", nothing=shares, word="next_voiced")
    yield _declare("pitch", AUDIO, "seconds", nothing="last_voiced_length word_unvoiced_tail")


def _energy() -> Iterator[Iterable[Column]]:
    levels = "word_min word_max word_mean window_min window_max window_mean"
    following = "next_min next_max next_mean next_window_mean"
    yield _declare("energy", AUDIO, "raw normalised voiced", nothing=levels, word=following)
    yield _declare("energy", AUDIO, "all voiced", True, nothing="word_slope window_slope", word="next_slope")
    own, across = "word_range word_over_previous word_over_context", "across_mean across_max across_window_mean"
    yield _declare("energy", AUDIO, "all voiced", nothing=own, word=across)


def _word_prosody() -> Iterator[Iterable[Column]]:
    for group, of in (("pitch", "mean"), ("pitch", "deviation"), ("energy", "mean")):
        yield _declare(group, WORD_PROSODY, "given", nothing=f"word_{of} previous_{of}", word=f"next_{of}")
        changes = "given_difference given_ratio"
        yield _declare(group, WORD_PROSODY, changes, nothing=f"{of}_change", word=f"{of}_across")
        yield _declare(group, WORD_PROSODY, "given_difference", phrase=f"{of}_window_across")


def _turns() -> Iterator[Iterable[Column]]:
    yield _declare("turn", SPEAKERS, "fraction", nothing="overlap", word="next_overlap")
    own, ahead = "others_recent others_last_onset in_turn", "others_next others_next_onset"
    yield _declare("turn", SPEAKERS, "seconds", nothing=own, gap="others_after", phrase=ahead)
    yield _declare("turn", SPEAKERS, "words", nothing="others_before in_turn", gap="others_after")
    yield _declare("turn", SPEAKERS, "flag", gap="change_after")


COLUMNS = {
    column.name: column
    for kind in (_timing, _rhythm, _phones, _pitch, _energy, _word_prosody, _turns)
    for declared in kind()
    for column in declared
}


_RHYTHM = {"duration.sentence.seconds", *(column.name for declared in _rhythm() for column in declared)}


def _word_column(name: str) -> str:
    """The word's column that one of a larger unit is taken from, as `pitch.last_word_mean.raw` is; else its own."""
    kind, _, rest = name.partition(".")
    source = f"{kind}.{rest.partition('_')[2]}"
    return source if name not in COLUMNS and source in COLUMNS else name


def group_of(name: str) -> str:
    return "rhythm" if _word_column(name) in _RHYTHM else name.partition(".")[0]


def in_groups(names: Iterable[str], groups: Iterable[str]) -> list[str]:
    wanted = set(groups)
    return [name for name in names if group_of(name) in wanted]


def matches(name: str, patterns: str) -> bool:
    """Each of the patterns, which commas part, is a group, a family or a name, and may hold `*`."""
    return any(
        group_of(name) == pattern
        if pattern in GROUPS
        else fnmatchcase(name, pattern) or fnmatchcase(name, f"{pattern}.*")
        for pattern in patterns.split(",")
    )


def chosen(names: Iterable[str], include: str, exclude: str) -> list[str]:
    return [name for name in names if (not include or matches(name, include)) and not matches(name, exclude)]


def is_causal(name: str) -> bool:
    return name in COLUMNS and COLUMNS[name].ahead == Ahead.NOTHING


def evidence_of(names: Iterable[str], words: bool = True) -> list[str]:
    """What a model that uses these features needs to be given."""
    return sorted({*map(_evidence, names), *([WORDS] if words else [])}, key=EVIDENCE.index)


def _evidence(name: str) -> str:
    column = COLUMNS.get(_word_column(name))
    return column.evidence if column else {"turn": SPEAKERS, "lm": WORDS, OWN_GROUP: OWN}.get(group_of(name), TIMES)
