"""A hidden-event language model over the streams of a transcript."""

from typing import TYPE_CHECKING

import numpy as np

from prosodic.core.arrays import Floats, Probabilities
from prosodic.core.transcript import Transcript
from prosodic.models.word_classes import with_word_classes

if TYPE_CHECKING:
    from prosodic.models.combination import Decoder
    from prosodic.models.hidden_event import HiddenEventModel

ARPA = "lm.arpa"


def event_decoder(model: "HiddenEventModel", transcript: Transcript, causal: bool = False) -> "Decoder":
    """If `causal`, nothing after a gap is used for it."""
    streams = [transcript.tokens[rows].tolist() for rows in transcript.streams.values()]
    lattice, order = (
        model.lattice(with_word_classes(streams, model.language_model.vocabulary.codes)),
        transcript.stream_order,
    )
    infer, rows = lattice.filtered if causal else lattice.posteriors, np.argsort(order)

    def decode(likelihoods: Floats | None) -> Probabilities:
        posteriors: Probabilities = infer(None if likelihoods is None else likelihoods[order])[rows]
        return posteriors

    return decode
