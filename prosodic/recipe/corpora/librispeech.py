"""Files cut from longer recordings and listed in a manifest: LibriSpeech, or one's own data."""

from prosodic.core.labels import UNLABELLED
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.manifest import read_clips


def read(layout: Layout) -> Corpus:
    corpus, _ = read_clips(layout)
    transcript = corpus.reference.transcript
    for name in ("sentence", "punctuation"):
        # A file may end anywhere, and the audio that would show how is not there.
        transcript.labels[name][transcript.neighbour(1) < 0] = UNLABELLED
    return corpus
