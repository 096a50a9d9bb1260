"""Choosing each word's mark and case from the model's labels and from what the input already has."""

import numpy as np

from prosodic.core.transcript import Array, Transcript, factorise
from prosodic.pipeline.labellers import Labels
from prosodic.pipeline.spelling import ends_sentence, written


def _likeliest(labels: Labels, head: str, default: str, spoken: Array, length: int) -> Array:
    chosen = np.full(length, default, dtype=object)
    if head in labels.posteriors:
        chosen[spoken] = np.array(labels.classes[head], dtype=object)[labels.posteriors[head].argmax(axis=1)]
    return chosen


def write_words(transcript: Transcript, spoken: Array, labels: Labels, ends: Array, kept: Array) -> Array:
    """The written form of each word; empty for one that is not `kept`. Noises stay as they are."""
    length, order = len(transcript), transcript.stream_order
    endings, commas, case = (
        _likeliest(labels, head, default, spoken, length)
        for head, default in (("ending", "period"), ("comma", "none"), ("case", "lower"))
    )
    sentence = np.empty(length, dtype=np.int64)
    sentence[order] = np.cumsum(ends[order]) - ends[order]
    is_word = transcript.tokens != ""
    shown = order[(kept & is_word)[order]]
    opens, closes = (np.diff(sentence[shown], **{side: -1}) != 0 for side in ("prepend", "append"))
    last = order[ends[order]][sentence[shown]]
    # A sentence that ends in a mark of its own needs no second one.
    marks = np.where(closes, np.where(is_word[last] | ~kept[last], endings[last], "none"), commas[shown])
    following = transcript.neighbour(1)[shown]
    marks[~closes & ~is_word[following] & kept[following]] = "none"

    codes, spellings = factorise(transcript.word)
    after_mark = transcript.shifted(np.array(list(map(ends_sentence, spellings)), dtype=bool)[codes], -1, False)
    lower, upper, title = (np.array([test(w) for w in spellings], dtype=bool)[codes] for test in _CASE_TESTS)
    recordings = transcript.recording_codes
    cased = ((np.bincount(recordings, lower & is_word) > 0) & (np.bincount(recordings, upper & is_word) > 0))[
        recordings
    ]
    # Cased input keeps its case, except for capitals that only began one of its own sentences.
    case[cased & ~(after_mark & title & (case == "lower") & ("case" in labels.posteriors))] = "keep"

    text = np.where(kept, transcript.word, "")
    text[shown] = list(map(written, transcript.word[shown], marks, case[shown], opens.tolist()))
    return text


_CASE_TESTS = (
    lambda word: word != word.upper(),
    lambda word: word != word.lower() and not word.startswith(("%", "<", "[")),
    lambda word: word[:1].isupper() and word[1:] == word[1:].lower(),
)
