import numpy as np
import pytest
from nltk.tokenize import SyllableTokenizer

from prosodic.features.syllables import syllable_numbers

CASES = ["AH | P L AY", "S T R EH NG TH S", "L AY | AH N", "HH M", "EH K S | T R AH", "k ə m | p j u | t ɚ".upper()]


def test_known_words_with_their_phones_interleaved():
    rows = [
        (place, word, phone, number)
        for word, text in enumerate(CASES)
        for place, (number, phone) in enumerate((n, p) for n, part in enumerate(text.split("|")) for p in part.split())
    ]
    _, words, phones, wanted = zip(*sorted(rows), strict=True)
    assert syllable_numbers(np.array(phones, dtype=object), np.array(words)).tolist() == list(wanted)


@pytest.mark.parametrize("seed", range(3))
def test_against_nltk(seed):
    """On words with no two vowels in a row, which nltk takes for one, and with codas that fall in sonority."""
    rng, oracle = np.random.default_rng(seed), SyllableTokenizer(sonority_hierarchy=["a", "w", "l", "n", "t"])
    for _ in range(100):
        syllables = (rng.choice(["t", "n", "tl", "tw"]) + "a" + rng.choice(["", "w", "l"]) for _ in range(4))
        word = "".join(syllables)
        wanted = [number for number, part in enumerate(oracle.tokenize(word)) for _ in part]
        assert syllable_numbers(np.array(list(word.upper()), dtype=object), np.zeros(len(word), int)).tolist() == wanted
