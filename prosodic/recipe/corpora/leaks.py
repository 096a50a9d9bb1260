"""Word times that give the answer away."""

import numpy as np

from prosodic.core.labels import NO, YES
from prosodic.core.transcript import Transcript
from prosodic.features.pause import pause_after

_AUDIBLE = 0.005  # seconds
_FEWEST_GAPS = 1000
# Aligners and recognisers put a pause after 8% to 24% of the words inside sentences. AMI has 0.5%.
_RARE_INSIDE = 0.015
_FAR_COMMONER_AT_ENDS = 20


def stretched_times(words: Transcript) -> str:
    """What shows that the words were stretched to fill the transcribers' segments, or "" if nothing does."""
    pauses = pause_after(words) > _AUDIBLE
    heard = np.isin(words.recording_codes, words.recording_codes[pauses]) & (words.neighbour(1) >= 0)
    inside, at_ends = (pauses[heard & (words.label("sentence") == label)] for label in (NO, YES))
    if len(inside) < _FEWEST_GAPS or not len(at_ends):
        return ""
    if inside.mean() > _RARE_INSIDE or at_ends.mean() < _FAR_COMMONER_AT_ENDS * inside.mean():
        return ""
    return f"a pause follows {at_ends.mean():.0%} of sentence ends, but only {inside.mean():.1%} of other words"
