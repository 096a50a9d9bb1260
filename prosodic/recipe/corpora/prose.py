"""Transcripts that an editor wrote up as prose: their words, with the marks, case and paragraphs as labels."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prosodic.core.arrays import Array, factorise, map_distinct
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.punctuation import label_written
from prosodic.core.transcript import Transcript
from prosodic.formats.keyed import field
from prosodic.languages.marks import is_title, mark_class, split_mark
from prosodic.languages.tokens import normalise

_PLAIN_LETTERS = str.maketrans({"’": "'", "‘": "'", "‑": "-", "…": "...", "*": "", "`": "", "\\": "", "_": " "})
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_NOT_SPEECH = re.compile(
    r"\[[^\[\]]*\]|<[^<>]*>|https?://\S+|^>+|\((?i:[\w ]*(?:applau|laugh|cheer|inaudible|pause))[^()]*\)", re.MULTILINE
)
_DASH = re.compile(r"--+|[—–]| - ")
_ELLIPSIS = re.compile(r"\.{2,}")
_LONE_MARKS = re.compile(r"\s+([^\w\s]+)(?!\S)")
_RESTART_WORDS = 6  # so many words before a dash or an ellipsis may have been retracted

# The label for each kind of ending: before a small letter, before a capital, and at the end of a paragraph.
# Editors disagree on whether a semicolon, or a dash before a capital, parts two sentences. Those teach nothing.
_LABELS = {
    "none": ("none", "none", UNLABELLED),
    "comma": ("comma", "comma", UNLABELLED),
    "period": (UNLABELLED, "period", "period"),
    "question": (UNLABELLED, "question", "question"),
    "abbreviation": ("none", UNLABELLED, "period"),
    "ellipsis": ("comma", "period", "period"),
    "dash": ("comma", UNLABELLED, "abandoned"),
    "colon": ("comma", UNLABELLED, UNLABELLED),
    "semicolon": (UNLABELLED, UNLABELLED, UNLABELLED),
}


class Paragraph(NamedTuple):
    speaker: str
    text: str  # may hold Markdown, HTML entities and notes such as [laughter]
    story: int | None = None


def labelled_prose(documents: Mapping[str, Sequence[Paragraph]]) -> Transcript:
    return Transcript.concatenate(_labelled(name, paragraphs) for name, paragraphs in documents.items())


def spoken_words_of(text: str) -> list[str]:
    """Each word with the marks that follow it.

    >>> spoken_words_of("So - \\\\[laughs\\\\] see [the *docs*](http://a.b) ...and R&amp;D")
    ['So—', 'see', 'the', 'docs...', 'and', 'R&D']
    """
    text = html.unescape(text).translate(_PLAIN_LETTERS).replace(" & ", " and ")
    text = _NOT_SPEECH.sub(" ", _LINK.sub(r"\1", text))
    text = _ELLIPSIS.sub("... ", _DASH.sub("— ", text))
    return [word for word in _LONE_MARKS.sub(r"\1", text).split() if word.isalnum() or normalise(word)]


def _labelled(name: str, paragraphs: Sequence[Paragraph]) -> Transcript:
    said = [(paragraph, words) for paragraph in paragraphs if (words := spoken_words_of(paragraph.text))]
    if not said:
        return Transcript.of([])
    lengths = [len(words) for _, words in said]
    words = [word for _, own in said for word in own]
    speakers = np.repeat(np.array([field(paragraph.speaker) for paragraph, _ in said], dtype=object), lengths)
    closes = np.zeros(len(words), dtype=bool)
    closes[np.cumsum(lengths) - 1] = True

    codes, spellings = factorise(words)
    kinds = [_ending(spelling) for spelling in spellings]
    before_capital = np.roll(np.array([not _first_letter(spelling).islower() for spelling in spellings])[codes], -1)
    marks = np.array([_LABELS[kind] for kind in kinds], dtype=object)[codes, np.where(closes, 2, before_capital)]
    transcript = label_written(Transcript.of(words, speaker=speakers, recording=field(name)), marks)

    unsure = marks == UNLABELLED
    transcript.labels["sentence"][unsure] = UNLABELLED
    transcript.labels["case"][np.roll(unsure, 1)] = UNLABELLED
    breaks_off = np.array([kind in ("dash", "ellipsis") for kind in kinds])[codes]
    may_be_retracted = np.convolve(breaks_off, np.ones(_RESTART_WORDS))[_RESTART_WORDS - 1 :] > 0
    labels = {
        "paragraph": _flags(closes),
        "reparandum": np.array([NO, UNLABELLED], dtype=object)[may_be_retracted.astype(int)],
        "spelling": map_distinct(_unusual_case, spellings)[codes],
    }
    if said[0][0].story is not None:
        stories = np.repeat([paragraph.story for paragraph, _ in said], lengths)
        labels["topic"] = map_distinct(str, stories)
        labels["story"] = _flags(stories != np.roll(stories, -1))
    return transcript.with_labels(labels)


def _flags(mask: Array) -> Array:
    return np.array([NO, YES], dtype=object)[mask.astype(int)]


def _first_letter(word: str) -> str:
    return word.lstrip("\"'“(")[:1]


def _ending(word: str) -> str:
    if word.isalnum():
        return "none"
    core, marks, _ = split_mark(word)
    if not marks and core.endswith(".") and not is_title(core):
        return "abbreviation"
    if marks == "." and len(core) == 1 and core.isupper() and core != "I":  # an initial
        return "abbreviation"
    if mark_class(marks) in ("question", "period"):
        return mark_class(marks)
    named = {"..": "ellipsis", "—": "dash", ";": "semicolon", ":": "colon"}
    return next((kind for sign, kind in named.items() if sign in marks), mark_class(marks))


def _unusual_case(word: str) -> str:
    """The spelling of a word such as iPhone, which no class of case describes."""
    core = word.strip("\"'“”().,?!;:—")
    return core if core.isalnum() and not core.isupper() and core[1:] != core[1:].lower() else UNLABELLED
