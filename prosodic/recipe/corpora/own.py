"""A user's corpus: a manifest of audio files, or Kaldi data directories."""

from prosodic.core.errors import InputError
from prosodic.recipe.corpora import kaldi, librispeech
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.manifest import own_manifests


def read(layout: Layout) -> Corpus:
    if any("manifest" in path.name.lower() for path in own_manifests(layout)):
        return librispeech.read(layout)
    if layout.ending("utt2spk"):
        return kaldi.read(layout)
    remedy = "Check --corpus, and see docs/own-corpus.md for the two layouts."
    raise InputError("there is neither a manifest.jsonl nor a data directory with utt2spk", remedy, path=layout.root)
