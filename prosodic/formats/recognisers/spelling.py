"""From a recogniser's pieces to what a reader would call words."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from prosodic.core.arrays import factorise
from prosodic.formats.recognisers import keys
from prosodic.formats.recognisers.entries import PIECE, Entry
from prosodic.formats.spans import split_words
from prosodic.languages.marks import is_closing
from prosodic.languages.other import UNSPACED, needs_space

_OPENING = ("¿", "¡", "(", "“", "«", "「", "$")
_LEAST_MATCH = 0.5  # of the timed words must be in the text, or it is some other text


def joined_pieces(entries: Sequence[Entry], spaces_part_words: bool) -> list[Entry]:
    """Marks join their word. If `spaces_part_words`, as for Whisper, so does any piece with no space before it."""
    words: list[Entry] = []
    apart = True
    for entry in entries:
        text = entry.text or ""
        bare = text.strip()
        if not bare:
            apart = apart or bool(text)
            continue
        if entry.kind in keys.NOISES:
            entry = entry._replace(text=f"[{'_'.join(bare.strip('()[]').split())}]")
        if words and entry.ours is None and _joins(words[-1], entry, apart, spaces_part_words):
            words[-1] = _merged(words[-1], entry, (words[-1].text or "").rstrip() + _gap(text) + bare)
        else:
            words.append(entry)
        apart = text[-1].isspace()
    return words


def _gap(piece: str) -> str:
    """French sets some marks off by a space, at which a line must not break."""
    return "\u00a0" if piece[0].isspace() and piece.strip() in ("?", "!", ":", ";", "»") else ""


def _joins(before: Entry, entry: Entry, apart: bool, spaces_part_words: bool) -> bool:
    text, earlier = entry.text or "", before.text or ""
    if text.isalnum() and not spaces_part_words and entry.kind != PIECE and earlier[-1].isalnum():
        return False
    if before.kind == "next" or (earlier.strip() in _OPENING and (spaces_part_words or before.kind in keys.MARKS)):
        return True
    if is_closing(text.strip()) and entry.kind != "next" and (spaces_part_words or entry.kind in (PIECE, *keys.MARKS)):
        return True
    touching = not apart and not text[0].isspace() and needs_space(earlier, text)
    return touching and (entry.kind == PIECE or (spaces_part_words and " " not in text + earlier.lstrip()))


def _merged(first: Entry, last: Entry, text: str) -> Entry:
    """A mark takes no time of its own, unless it is a piece that a recogniser timed as it did the word."""
    is_mark = last.kind in keys.MARKS and is_closing((last.text or "").strip())
    end = first.end if is_mark or math.isnan(last.end) else last.end
    start = last.start if math.isnan(first.start) else first.start
    return first._replace(
        kind=last.kind if first.kind == "next" else first.kind,
        text=text,
        start=start,
        end=end,
        confidence=first.confidence if is_mark else min(first.confidence, last.confidence),
    )


def respelled(words: list[Entry], text: str) -> list[Entry]:
    """The words as the full text has them, where it shows symbols, marks or capitals that they lack."""
    timed = " ".join(word.text or "" for word in words)
    if timed.split() == text.split() or _decoration(text) + bool(not UNSPACED.search(text)) <= _decoration(timed):
        return words
    written = split_words(text)
    letters, wanted = [_letters(word.text or "") for word in words], list(map(_letters, written))
    if "".join(letters) == "".join(wanted):
        return list(_spread(words, written))
    blocks = list(_blocks(letters, wanted))
    if sum(own.stop - own.start for own, _, same in blocks if same) < _LEAST_MATCH * len(words):
        return words
    found: list[Entry] = []
    for own, other, _ in blocks:
        beside = words[max(own.start - 1, 0)]._replace(start=math.nan, end=math.nan, confidence=math.nan)
        found += _spread(words[own] or [beside], written[other]) if written[other] else words[own]
    return found


def _decoration(text: str) -> int:
    return len(text) - sum(map(str.islower, text)) - sum(map(str.isdigit, text)) - sum(map(str.isspace, text))


def _letters(word: str) -> str:
    return (word if word.isalnum() else "".join(filter(str.isalnum, word))).casefold()


def _blocks(first: list[str], second: list[str]) -> Iterator[tuple[slice, slice, bool]]:
    """Stretches that are the same in both, and the stretches between them."""
    from rapidfuzz.distance import Levenshtein

    codes, reached = factorise([*first, *second])[0].tolist(), (0, 0)
    edits = Levenshtein.opcodes(codes[: len(first)], codes[len(first) :], score_hint=len(first) // 50 + 1)
    for own, other, size in edits.as_matching_blocks():
        if (own, other) != reached:
            yield slice(reached[0], own), slice(reached[1], other), False
        reached = own + size, other + size
        if size:
            yield slice(own, reached[0]), slice(other, reached[1]), True


def _spread(words: list[Entry], written: list[str]) -> Iterator[Entry]:
    """Each written word, timed from the first to the last of the words that hold its letters."""
    held, wanted = ([len(_letters(text or "")) for text in side] for side in ([word.text for word in words], written))
    if sum(held) != sum(wanted):  # such as "twenty five" for "25": only the edges are known
        yield _merged(words[0], words[-1], " ".join(written))
        return
    ends, stops = np.cumsum(held), np.cumsum(wanted)
    firsts = ends.searchsorted(stops - wanted, side="right").clip(max=len(words) - 1).tolist()
    lasts = ends.searchsorted(stops).tolist()
    for place, (text, first, last) in enumerate(zip(written, firsts, lasts, strict=True)):
        if not wanted[place]:
            yield words[last]._replace(text=text, start=math.nan, end=math.nan)
        else:
            yield words[first]._replace(text=text) if first == last else _merged(words[first], words[last], text)
