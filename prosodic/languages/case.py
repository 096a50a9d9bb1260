"""Reading and changing the case of a word."""

import re

_ADDRESS = re.compile(r"@|://|\w\.[a-z]{2}|\w_\w\w")


def case_class(word: str) -> str:
    letters = [letter for letter in word.partition("'")[0] if letter.isalpha()]
    if len(letters) > 1 and all(map(str.isupper, letters)):
        return "upper"
    return "capital" if letters and letters[0].isupper() else "lower"


def first_character(word: str) -> str:
    """The first letter or digit, past any opening quote."""
    return next(filter(str.isalnum, word), "")


def has_fixed_case(word: str) -> bool:
    """An address, or a name such as iPhone, is written the same wherever it stands.

    >>> [has_fixed_case(word) for word in ["example.org", "a@b", "eBay", "NASA", "Anna", "e.g."]]
    [True, True, True, True, False, False]
    """
    rest = word.partition(first_character(word) or " ")[2]
    return rest != rest.lower() or is_address(word)


def is_address(word: str) -> bool:
    return not word.isalnum() and bool(_ADDRESS.search(word))


def capitalised(word: str) -> str:
    first = first_character(word)
    return word if not first or has_fixed_case(word) else recased(word, word.replace(first, first.upper(), 1))


def recased(word: str, other: str) -> str:
    """Some letters do not survive a change of case: ß would become SS."""
    return other if len(other) == len(word) and other.lower() == word.lower() else word
