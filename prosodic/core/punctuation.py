"""Reading sentence ends, marks and case off a reference's written words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prosodic.core.arrays import Strings, map_distinct
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.languages.case import case_class
from prosodic.languages.marks import SENTENCE_MARKS, mark_class, split_mark


def _mark_after(word: str) -> str:
    return mark_class(split_mark(word)[1])


def _bare(word: str) -> str:
    return (split_mark(word)[0].strip("\"'“”‘’«»()").rstrip(".") or word).lower()


def label_written(transcript: Transcript, marks: Sequence[str] | Strings | None = None) -> Transcript:
    """Move case and punctuation from the words into labels. `marks` are classes, if the source lists them apart."""
    punctuation = map_distinct(_mark_after, transcript.word) if marks is None else np.array(marks, dtype=object)
    ends, case = np.isin(punctuation, SENTENCE_MARKS), map_distinct(case_class, transcript.word)
    case[transcript.shifted(ends, -1, True) & (case == "capital")] = UNLABELLED  # any word is capitalised there
    labels = {"sentence": np.where(ends, YES, NO).tolist(), "punctuation": punctuation, "case": case}
    return replace(transcript, word=map_distinct(_bare, transcript.word)).with_labels(labels)
