"""Pitch and energy features for a corpus that ships one value a word in place of audio."""

from prosodic.core.arrays import Array
from prosodic.core.dataset import Table
from prosodic.core.transcript import Transcript
from prosodic.features.streams import ratio, window_mean

_FAMILIES = {"f0_mean": ("pitch", "mean"), "f0_std": ("pitch", "deviation"), "energy": ("energy", "mean")}
_WINDOW_WORDS = 3


def word_prosody_features(transcript: Transcript, prosody: Table) -> dict[str, Array]:
    features: dict[str, Array] = {}
    for column, (group, family) in _FAMILIES.items():
        values = prosody[column]
        following = transcript.shifted(values, 1)
        recent = window_mean(transcript, values, range(-_WINDOW_WORDS, 0))
        coming = window_mean(transcript, values, range(1, _WINDOW_WORDS + 1))
        features |= {
            f"{group}.word_{family}.given": values,
            f"{group}.previous_{family}.given": transcript.shifted(values, -1),
            f"{group}.next_{family}.given": following,
            f"{group}.{family}_across.given_difference": following - values,
            f"{group}.{family}_across.given_ratio": ratio(following, values),
            f"{group}.{family}_change.given_difference": values - recent,
            f"{group}.{family}_change.given_ratio": ratio(values, recent),
            f"{group}.{family}_window_across.given_difference": coming - recent,
        }
    return features
