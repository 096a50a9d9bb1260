"""US presidents' speeches, debates and press conferences since 1930."""

import re
from pathlib import Path

from prosodic.core.dataset import Dataset
from prosodic.core.files import read_text
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.prose import Paragraph, labelled_prose

_SINCE_1930 = re.compile(r"(19[3-9]\d|20\d\d)-\d\d-\d\d-")
_NEVER_SPOKEN = re.compile("message|veto|proclamation")
_TURN = re.compile(r"([A-Z][A-Zc. ]{2,40}:|(?:THE|MR\.|MS\.) [A-Zc ]{3,30}\.|The President[.:]|Q[.:]?)\s+(?=\S)")


def read(layout: Layout) -> Corpus:
    files = {name: path for name, path in layout.required(".txt").items() if _SINCE_1930.match(name)}
    spoken = {name: _paragraphs(path) for name, path in files.items() if not _NEVER_SPOKEN.search(name)}
    return Corpus(Dataset(labelled_prose(spoken)), notes=[f"left out: {len(files) - len(spoken)} written messages"])


def _paragraphs(path: Path) -> list[Paragraph]:
    body = read_text(path).partition("\n")[2]  # the first line names the president
    paragraphs, speaker = [], "THE PRESIDENT"
    for line in body.replace("*", "").splitlines():
        if turn := _TURN.match(line := line.strip()):
            speaker, line = turn[1].upper().rstrip(".:"), line[turn.end() :]
        if not line.isupper():  # a heading
            paragraphs.append(Paragraph(speaker, line))
    return paragraphs
