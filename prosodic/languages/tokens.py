"""What a model sees of a word: no case, no punctuation, one spelling."""

import re
import unicodedata
from functools import lru_cache

from prosodic.languages.english import SPELLINGS

_NON_SPEECH = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\+\+.*\+\+|!sil")
_UNKNOWN_WORD = re.compile(r"[<\[](unk|oov)[>\]]")
_FRAGMENT = re.compile(r"[^\W_]'?-[.,?!]*$")


def is_noise(word: str) -> bool:
    """Such as [laughter] or <eps>."""
    return not normalise(word) and bool(_NON_SPEECH.fullmatch(word.casefold().rstrip(".,?!—")))


@lru_cache(1 << 17)
def normalise(word: str) -> str:
    """The token for `word`; empty for noises and bare punctuation.

    An apostrophe inside a word stays, and so does the single hyphen that spells a cut-off word.

    >>> [normalise(w) for w in ["Dr.", "O_K", "Don’t,", "th-", "so--", "%HESITATION", "[noise]"]]
    ['dr', 'okay', "don't", 'th-', 'so', 'uh', '']
    """
    word = unicodedata.normalize("NFKC", word.replace("’", "'")).casefold().strip()
    if not word.isalnum():
        bare = word.rstrip(".,?!—")
        if bare == "%hesitation":
            return "uh"
        if _UNKNOWN_WORD.fullmatch(bare):
            return "<unk>"
        if _NON_SPEECH.fullmatch(bare):
            return ""
        kept = "".join(c for c in word if c == "'" or unicodedata.category(c)[0] in "LMN").strip("'")
        word = kept + "-" if kept and _FRAGMENT.search(word.rstrip("—")) else kept
    return SPELLINGS.get(word, word)
