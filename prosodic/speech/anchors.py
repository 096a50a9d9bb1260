"""Rough times for a long or imperfect transcript: recognise with a model of its text, and trust long matches."""

import tempfile
from collections.abc import Sequence

import numpy as np
from pocketsphinx import Decoder, NGramModel
from pocketsphinx.lm import ArpaBoLM
from rapidfuzz.distance import Levenshtein

from prosodic.core.arrays import Array, factorise
from prosodic.speech.activity import speech_segments
from prosodic.speech.audio import Audio
from prosodic.speech.sphinx import Stretch, decode_words

MIN_MATCH_WORDS = 3
_SEARCH = "anchors"


def find_anchors(decoder: Decoder, entries: Sequence[str], audio: Audio, start: float, end: float) -> Array:
    """A start and an end for each dictionary entry, NaN unless it was heard in a run of matching words."""
    with tempfile.NamedTemporaryFile("w", suffix=".arpa") as arpa:
        model = ArpaBoLM(text=" ".join(["<s>", *entries, "</s>"]))
        model.compute()
        model.write(arpa)
        arpa.flush()
        decoder.add_lm(_SEARCH, NGramModel(decoder.config, decoder.logmath, arpa.name))
    decoder.activate_search(_SEARCH)
    try:
        stretches = (Stretch.read(audio, *segment) for segment in speech_segments(audio, start, end))
        heard = [word for stretch in stretches for word in decode_words(decoder, stretch)]
    finally:
        decoder.remove_search(_SEARCH)
    codes = factorise([*entries, *(word.name for word in heard)])[0].tolist()
    times = np.full((len(entries), 2), np.nan)
    for match in Levenshtein.opcodes(codes[: len(entries)], codes[len(entries) :]):
        if match.tag == "equal" and match.src_end - match.src_start >= min(MIN_MATCH_WORDS, len(entries)):
            times[match.src_start : match.src_end] = [word[1:] for word in heard[match.dest_start : match.dest_end]]
    return times
