"""The bulletins of Changelog News, with their stories as topics."""

from prosodic.core.dataset import Dataset
from prosodic.recipe.corpora.changelog import read_episode
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.prose import labelled_prose


def read(layout: Layout) -> Corpus:
    bulletins = {name: read_episode(path) for name, path in layout.required(".md", "news").items()}
    return Corpus(Dataset(labelled_prose(bulletins)))
