"""The syllables of aligned phones, in ARPAbet or IPA."""

import numpy as np

from prosodic.core.arrays import Integers, Mask, Rows, Strings, map_distinct

_VOWEL_INITIALS = "AEIOUÆɐɑɒɔəɚɛɜɝɪʉʊʌ".upper()
# From the least sonorous up, after the stops and fricatives.
_SONORANTS = ("m n ng ŋ ɲ", "l r ɫ ɹ ʎ", "w y j")
_SONORITY = {symbol: rank for rank, symbols in enumerate(_SONORANTS, 1) for symbol in symbols.upper().split()}
_VOWEL = len(_SONORANTS) + 1


def _sonority(symbol: str) -> int:
    return _VOWEL if symbol[0] in _VOWEL_INITIALS else _SONORITY.get(symbol, 0)


def is_vowel(phones: Strings) -> Mask:
    vowel: Mask = map_distinct(_sonority, phones, int) == _VOWEL
    return vowel


def syllable_numbers(phones: Strings, words: Rows) -> Integers:
    """Each phone's syllable in its word, from 0. A vowel takes the consonants that rise in sonority towards it."""
    order = np.argsort(words, kind="stable")
    sonority, places = map_distinct(_sonority, phones[order], int), np.arange(len(phones))
    opens_word = np.diff(words[order], prepend=-1) != 0
    opens_rise = opens_word | (np.diff(sonority, prepend=0) <= 0)
    rise_start, word_start = (np.maximum.accumulate(places * opens) for opens in (opens_rise, opens_word))

    vowels = np.flatnonzero(sonority == _VOWEL)
    later_vowels = vowels[np.diff(word_start[vowels], prepend=-1) == 0]
    begun = np.cumsum(np.isin(places, rise_start[later_vowels]))
    numbers = np.empty(len(phones), dtype=np.int64)
    numbers[order] = begun - begun[word_start]
    return numbers
