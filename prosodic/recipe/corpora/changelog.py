"""Changelog Media's podcasts, as Markdown. The bulletins among them are the corpus `news`."""

import re
from pathlib import Path

from prosodic.core.dataset import Dataset
from prosodic.core.files import read_lines
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.prose import Paragraph, labelled_prose

_TURN = re.compile(r"\*\*([^*]+):\*\*(.*)")
_BREAK = "Break"


def read(layout: Layout) -> Corpus:
    bulletins = layout.by_stem(".md", "news")
    episodes = {name: path for name, path in layout.required(".md").items() if name not in bulletins}
    documents = {name: [part._replace(story=None) for part in read_episode(path)] for name, path in episodes.items()}
    return Corpus(
        Dataset(labelled_prose(documents)), notes=["left out: the news bulletins, and notes such as [laughs]"]
    )


def read_episode(path: Path) -> list[Paragraph]:
    """Text before the first turn is nobody's speech, so a README gives no paragraph."""
    paragraphs, speaker, story = [], None, 0
    for _, line in read_lines(path):
        if turn := _TURN.match(line):
            if turn[1] == _BREAK:
                story += 1
                continue
            speaker, line = turn[1], turn[2]
        if speaker is not None:
            paragraphs.append(Paragraph(speaker, line, story))
    return paragraphs
