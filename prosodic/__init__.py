"""Sentences, disfluencies, dialog acts and topics from words and how they were said."""

import importlib

TYPE_CHECKING = False  # importing typing would slow every launcher call
if TYPE_CHECKING:
    from prosodic.errors import InputError
    from prosodic.segmentation.evaluation import score
    from prosodic.segmentation.result import Segmentation, Sentence, Word
    from prosodic.segmentation.segmenter import Segmenter
    from prosodic.transcript import Transcript

__version__ = "0.1.0"
__all__ = ["InputError", "Segmentation", "Segmenter", "Sentence", "Transcript", "Word", "score"]

_HOMES = {
    "InputError": "errors",
    "Transcript": "transcript",
    "Segmenter": "segmentation.segmenter",
    "score": "segmentation.evaluation",
}


def __getattr__(name: str) -> object:
    """Imports on first use, so that small tools start without numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'prosodic' has no attribute {name!r}")
    return getattr(importlib.import_module(f"prosodic.{_HOMES.get(name, 'segmentation.result')}"), name)
