"""The acted lines of the game Flight of the Amazon Queen: a manifest of clips, each a whole line, split by scene."""

from dataclasses import replace

from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.manifest import read_clips


def read(layout: Layout) -> Corpus:
    corpus, entries = read_clips(layout)
    return replace(corpus, splits={recording: entry.get("split", "train") for recording, entry in entries.items()})
