"""A user's corpus: a manifest of audio files, Kaldi data directories, or TextGrids."""

from prosodic.core.errors import InputError
from prosodic.recipe.corpora import kaldi, librispeech, textgrids
from prosodic.recipe.corpora.layout import Corpus, Layout
from prosodic.recipe.corpora.manifest import own_manifests


def read(layout: Layout) -> Corpus:
    if any("manifest" in path.name.lower() for path in own_manifests(layout)):
        return librispeech.read(layout)
    if layout.ending("utt2spk"):
        return kaldi.read(layout)
    if layout.ending(".TextGrid"):
        return textgrids.read(layout)
    remedy = "Check --corpus, and see docs/own-corpus.md for the layouts."
    raise InputError("there is no manifest.jsonl, TextGrid or data directory with utt2spk", remedy, path=layout.root)
