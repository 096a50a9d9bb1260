"""Scoring any segmented transcript against a punctuated reference."""

from dataclasses import replace

import numpy as np

from prosodic.core.arrays import Integers, map_distinct
from prosodic.core.errors import InputError
from prosodic.core.files import StrPath
from prosodic.core.labels import NO, YES
from prosodic.core.matching import spoken_words
from prosodic.core.transcript import Transcript
from prosodic.formats import notes
from prosodic.languages.marks import mark_class, split_mark
from prosodic.pipeline.language import in_english, languages_of
from prosodic.pipeline.options import Options
from prosodic.pipeline.own_marks import Own, own_marks
from prosodic.pipeline.read import read_one
from prosodic.scoring.metrics import classification_metrics, detection_metrics, dser, percent
from prosodic.scoring.transfer import transfer_labels

_MARKS = ("none", "comma", "period", "question")


def with_written_labels(words: Transcript) -> Transcript:
    """The spoken words, with the sentence ends and marks that their spelling shows, unless the file lists its own."""
    if "punctuation" in words.labels and "sentence" in words.labels:
        return spoken_words(words)
    written = words.labels.get(notes.WRITTEN, words.word)
    spelled = replace(words, word=np.where(written == "", words.word, written))
    own = own_marks(spelled, in_english(words, languages_of(words, None)))
    ends = own.ends | ((words.neighbour(1) < 0) & (own.mark >= Own.PERIOD) & (own.mark != Own.JOINS))
    if notes.FINISHED in words.labels and notes.BREAK in words.labels:
        ends |= (words.labels[notes.FINISHED] == YES) & np.isin(
            words.labels[notes.BREAK], (notes.LINE, notes.PARAGRAPH)
        )
    if "sentence" in words.labels:
        ends = words.labels["sentence"] == YES
    asks = map_distinct(lambda word: mark_class(split_mark(word).marks) == "question", spelled.word, bool)
    pauses = np.isin(own.mark, (Own.COMMA, Own.JOINS, Own.TRAILS))
    marks = np.array(_MARKS, dtype=object)[np.where(ends, 2 + (asks | (own.mark == Own.QUESTION)), pauses)]
    sentence = words.labels.get("sentence", np.where(ends, YES, NO).tolist())
    return spoken_words(replace(words, labels={}).with_labels({"sentence": sentence, "punctuation": marks}))


def score(reference_path: StrPath, hypothesis_path: StrPath) -> dict[str, float]:
    """Reference boundaries are carried over to the hypothesis's words, which may hold recognition errors."""
    reference, hypothesis = (
        with_written_labels(read_one(path, Options()).words) for path in (reference_path, hypothesis_path)
    )
    if not (reference.label("sentence") == YES).any():
        raise InputError("the reference has no sentence ends", "Punctuate it.", path=reference_path)
    if len(reference.recordings) == len(hypothesis.recordings) == 1:
        hypothesis = replace(hypothesis, recording=np.full(len(hypothesis), reference.recording[0], dtype=object))
    if unmatched := reference.recordings.keys() ^ hypothesis.recordings.keys():
        cause = f"the recording {min(unmatched)!r} is in only one of the two files"
        raise InputError(cause, "Give both the same recordings.", path=hypothesis_path)
    return compare(reference, hypothesis)


def compare(reference: Transcript, hypothesis: Transcript) -> dict[str, float]:
    """Both have the labels `sentence` and `punctuation`."""
    transfer = transfer_labels(reference, replace(hypothesis, labels={}))
    order, sides = hypothesis.stream_order, (transfer.transcript, hypothesis)
    truth, guess = (words.label_codes("sentence", (NO, YES))[order] for words in sides)
    known, stream_ends = truth >= 0, (hypothesis.neighbour(1) < 0)[order]
    figures = classification_metrics(truth[known], guess[known]) | detection_metrics(truth[known], guess[known])
    del figures["substitutions"]
    figures |= {
        "dser": dser(truth, guess, stream_ends | ~known),
        "wer": percent(transfer.word_errors, transfer.reference_words),
    }
    return figures | _mark_figures(*map(mark_codes, sides))


def mark_codes(words: Transcript) -> Integers:
    codes = words.label_codes("punctuation", (*_MARKS, "abandoned"))
    return np.where(codes == len(_MARKS), _MARKS.index("period"), codes)


def _mark_figures(truth: Integers, guess: Integers) -> dict[str, float]:
    """As the IWSLT benchmark counts them: a mark is right only if it is the same mark."""
    truth, guess = truth[truth >= 0], guess[truth >= 0].clip(0)
    together = {f"marks_{name}": value for name, value in detection_metrics(truth, guess).items() if name != "nist"}
    each = {
        f"{name}_f1": detection_metrics(truth == code, guess == code)["f1"] for code, name in enumerate(_MARKS) if code
    }
    return together | each
