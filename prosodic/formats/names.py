"""Telling a speaker's name before a colon from words that were said."""

import re
from collections import Counter
from collections.abc import Sequence

from prosodic.languages.english import HEADINGS

_LABEL = re.compile(r"([^\s:：][^:：?!\"<>]{0,59}?)(?::(?:\s+|$)|：\s*)")
_NAME_PARTICLES = frozenset({"van", "von", "de", "der", "den", "da", "di", "la", "le", "del", "bin", "al", "of", "and"})
_LONGEST_NAME, _LONGEST_PLAIN_NAME = 6, 3  # words


def split_names(lines: Sequence[str]) -> list[tuple[str | None, str]]:
    """The speaker that each line names, if any, and the rest of it. In doubt, a label stays as words."""
    found = [_LABEL.match(line) if ":" in line or "：" in line else None for line in lines]
    before_capital = {label[1].strip() for label in found if label and not label.string[label.end() :][:1].islower()}
    speakers = _speakers([label and label[1].strip() for label in found], before_capital)
    return [
        (label[1].strip(), line[label.end() :]) if label and label[1].strip() in speakers else (None, line)
        for line, label in zip(lines, found, strict=True)
    ]


def _speakers(labels: list[str | None], before_capital: set[str]) -> set[str]:
    counts = Counter(filter(None, labels))
    first, every_line = next(iter(labels), None) or "", all(labels)

    def longest_in_lower_case(label: str) -> int:
        """How many words a name without capitals may have. It takes more to believe in a longer one."""
        if first.islower() and (every_line or counts[label] > 1):
            return _LONGEST_PLAIN_NAME
        return int(first.islower() or counts[label] > 1 or label in before_capital or not label.isalpha())

    names = {label for label in counts if _is_name(label, longest_in_lower_case(label))}
    recurring = {label for label, count in counts.items() if count > 1 and (label in names or label.istitle())}
    if first in names | recurring and (len(names | recurring) > 1 or (every_line and first in names & recurring)):
        return names | recurring
    return names if len(names & recurring) > 1 else set()


def _is_name(label: str, longest_in_lower_case: int) -> bool:
    words = re.sub(r"\(.*\)", "", label).removeprefix("speaker ").split()
    if not 0 < len(words) <= _LONGEST_NAME or " ".join(words).rstrip("0123456789 ").lower() in HEADINGS:
        return False
    has_capitals = not words[0].islower() and all(not word.islower() or word in _NAME_PARTICLES for word in words)
    return has_capitals or len(words) <= longest_in_lower_case
