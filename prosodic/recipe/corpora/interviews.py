"""Audrey Tang's English interviews and meetings from before 2023, as Markdown."""

import re
from itertools import groupby, islice
from pathlib import Path

from prosodic.core.dataset import Dataset
from prosodic.core.files import read_lines
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.prose import Paragraph, labelled_prose

_DATED = re.compile(r"20(1\d|2[012])-\d\d-\d\d-")
_TURN = re.compile(r"###\s*(.*?)\s*[:：]$")
_HOST, _HOST_PARAGRAPHS = "Audrey Tang", 2
_ENGLISH_SHARE = 0.9  # of the characters are ASCII


def read(layout: Layout) -> Corpus:
    documents = {name: _paragraphs(path) for name, path in layout.required(".md").items() if _DATED.match(name)}
    english = {name: _balanced(parts) for name, parts in documents.items() if _is_english(parts)}
    note = f"left out: all but {_HOST_PARAGRAPHS} paragraphs of each of the host's turns, which are most of the words"
    return Corpus(Dataset(labelled_prose(english)), notes=[note])


def _paragraphs(path: Path) -> list[Paragraph]:
    paragraphs, speaker = [], None
    for _, line in read_lines(path):
        if turn := _TURN.match(line):
            speaker = turn[1]
        elif speaker is not None and not line.startswith((">", "#")):
            paragraphs.append(Paragraph(speaker, line))
    return paragraphs


def _is_english(paragraphs: list[Paragraph]) -> bool:
    text = "".join(paragraph.text for paragraph in paragraphs)
    return len(text.encode("ascii", "ignore")) > _ENGLISH_SHARE * len(text)


def _balanced(paragraphs: list[Paragraph]) -> list[Paragraph]:
    turns = groupby(paragraphs, key=lambda paragraph: paragraph.speaker)
    return [part for speaker, turn in turns for part in islice(turn, _HOST_PARAGRAPHS if speaker == _HOST else None)]
