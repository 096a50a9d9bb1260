"""Lengthening and speaking rate, from word times and, where there are any, phone times."""

import re

import numpy as np

from prosodic.core.arrays import Array
from prosodic.core.transcript import Transcript
from prosodic.features.duration_statistics import DurationStatistics, log_duration
from prosodic.features.rhythm import run_so_far
from prosodic.features.streams import group_mean, ratio, stream_mean, window_mean
from prosodic.features.syllables import is_vowel, syllable_numbers

_VOWEL_LETTERS = re.compile(r"[aeiouy]+|\d")
_RATE_WORDS = 5


def word_duration_features(transcript: Transcript, statistics: DurationStatistics) -> dict[str, Array]:
    seconds = (transcript.end - transcript.start).round(4)
    mean, deviation = statistics.of_words(transcript)
    stretch = log_duration(transcript) - mean
    codes, tokens = transcript.token_codes
    syllables = np.array([len(_VOWEL_LETTERS.findall(token)) or 1 for token in tokens])[codes]
    recent = window_mean(transcript, stretch, range(-_RATE_WORDS, 0))
    coming = window_mean(transcript, stretch, range(1, _RATE_WORDS + 1))
    word = {
        "seconds": seconds,
        "z": stretch / deviation,
        "stretch": stretch,
        "speaker_stretch": stretch - stream_mean(transcript, stretch),
        "per_syllable": seconds / syllables,
    }
    return {
        **_with_neighbours(transcript, "word", word),
        "duration.word_local.stretch": stretch - recent,
        "duration.word_across.stretch": stretch - transcript.shifted(stretch, 1),
        "duration.word_across.z": word["z"] - transcript.shifted(word["z"], 1),
        "duration.rate.stretch": recent,
        "duration.rate.per_syllable": window_mean(transcript, word["per_syllable"], range(1 - _RATE_WORDS, 1)),
        "duration.next_rate.stretch": coming,
        "duration.rate_across.stretch": recent - coming,
        **run_so_far(transcript),
    }


def phone_duration_features(
    transcript: Transcript, phones: Transcript, statistics: DurationStatistics
) -> dict[str, Array]:
    owner = _word_of_each_phone(transcript, phones)
    phones, owner = phones.take(owner >= 0), owner[owner >= 0]
    count, index = len(transcript), np.arange(len(phones))
    seconds = (phones.end - phones.start).round(4)
    mean, deviation = statistics.of_phones(phones)
    z = (seconds - mean) / deviation
    vowel, syllable = is_vowel(phones.word), syllable_numbers(phones.word, owner)

    def largest(values: Array, among: Array) -> Array:
        result = np.full(count, np.nan)
        np.fmax.at(result, owner[among], values[among])
        return result

    def region(among: Array) -> dict[str, Array]:
        def average(values: Array) -> Array:
            return group_mean(owner[among], values[among], count)

        mean_z = average(z)
        return {
            "seconds": average(seconds) * np.bincount(owner[among], minlength=count),
            "z": mean_z,
            "speaker_z": mean_z - stream_mean(transcript, mean_z),
            "ratio": ratio(average(seconds), average(mean)),
        }

    every = np.ones(len(phones), dtype=bool)
    last_vowel = largest(index, vowel)[owner]
    regions = {
        "last_vowel": region(index == last_vowel),
        "last_rhyme": region(index >= last_vowel),
        "last_syllable": region(syllable == largest(syllable, every)[owner]),
        "first_syllable": region(syllable == 0),
        "last_phone": region(index == largest(index, every)[owner]),
        "first_phone": region(-index == largest(-index, every)[owner]),
        "vowels": region(vowel),
        "phones": region(every),
        "longest_vowel": {"seconds": largest(seconds, vowel), "z": largest(z, vowel)},
        "longest_phone": {"seconds": largest(seconds, every), "z": largest(z, every)},
    }
    features = {}
    for family, variants in regions.items():
        features.update(_with_neighbours(transcript, family, variants, previous=family == "last_rhyme"))
    rhyme = regions["last_rhyme"]["z"]
    features["duration.last_rhyme_across.z"] = rhyme - transcript.shifted(rhyme, 1)
    features["duration.last_rhyme_local.z"] = rhyme - window_mean(transcript, rhyme, range(-_RATE_WORDS, 0))
    return features


def _with_neighbours(
    transcript: Transcript, family: str, variants: dict[str, Array], previous: bool = True
) -> dict[str, Array]:
    offsets = {"": 0, "next_": 1} | ({"previous_": -1} if previous else {})
    return {
        f"duration.{prefix}{family}.{variant}": transcript.shifted(values, offset)
        for prefix, offset in offsets.items()
        for variant, values in variants.items()
    }


def _word_of_each_phone(transcript: Transcript, phones: Transcript) -> Array:
    """The row of the word that holds each phone's midpoint, or -1."""
    owner = np.full(len(phones), -1)
    middle = (phones.start + phones.end) / 2
    for key, members in phones.streams.items():
        rows = transcript.streams.get(key, members[:0])
        rows = rows[transcript.end[rows] > transcript.start[rows]]
        if len(rows):
            word = rows[(np.searchsorted(transcript.start[rows], middle[members], side="right") - 1).clip(0)]
            inside = (middle[members] >= transcript.start[word]) & (middle[members] <= transcript.end[word])
            owner[members] = np.where(inside, word, -1)
    return owner
