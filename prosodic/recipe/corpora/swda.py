"""The Switchboard Dialog Act files: slash units, repairs and acts."""

import csv
import io
import re
from dataclasses import dataclass, field
from pathlib import Path

from prosodic.core.errors import InputError
from prosodic.core.files import read_text
from prosodic.core.labels import NO, UNLABELLED, YES
from prosodic.core.transcript import Transcript
from prosodic.languages.english import FILLED_PAUSES
from prosodic.languages.tokens import normalise
from prosodic.recipe.corpora.annotation import with_disfluency

_COMMENT = re.compile(r"\*\[\[.*?\]\]|\*.*|<+[^<>]*>+|\{[A-Z]\b")
_ITEM = re.compile(r"[\[\]+]|-?/|[\w'][\w'&-]*")
_WHOLE_TAGS = ("qy^d", "qw^d", "b^m")
# The clusters of the coders' manual that reduce the tags to 42.
_CLUSTERS = {"qr": "qy", "fe": "ba", "fx": "sv", "nn^e": "ng", "ny^e": "na", "co": "oo", "cc": "oo", "am": "aap"}
_CLUSTERS |= {"nd": "arp"} | dict.fromkeys(("o", "fw", '"', "by", "bc"), "fo")


def cluster_act(tag: str) -> str:
    tag = re.split(r"[,;]", tag)[0].strip()
    if tag not in _WHOLE_TAGS and tag not in _CLUSTERS:
        tag = re.sub(r"[()@*]", "", re.sub(r"(?<=.)\^.*", "", tag))
    return _CLUSTERS.get(tag, tag) or UNLABELLED


@dataclass
class _Side:
    words: list[str] = field(default_factory=list)
    acts: list[str] = field(default_factory=list)
    ends: set[int] = field(default_factory=set)
    edited: set[int] = field(default_factory=set)
    events: dict[int, str] = field(default_factory=dict)
    open_repairs: list[list[int]] = field(default_factory=list)  # where each began, then where it was interrupted
    act: str = UNLABELLED

    def add(self, text: str, tag: str) -> None:
        items = _ITEM.findall(_COMMENT.sub(" ", text))
        if tag != "+" and any(map(normalise, items)):
            self.act = tag
            self.ends.add(len(self.words) - 1)
        for item in items:
            if item == "[":
                self.open_repairs.append([len(self.words)])
            elif item == "+" and self.open_repairs:
                self.open_repairs[-1].append(len(self.words))
            elif item == "]" and self.open_repairs:
                self._close(self.open_repairs.pop())
            elif item.endswith("/"):
                self.ends.add(len(self.words) - 1)
            elif normalise(item):
                self.words.append(item.lower())
                self.acts.append(self.act)

    def _close(self, places: list[int]) -> None:
        if len(places) < 2 or places[0] == places[1]:
            return
        begin, interruption = places[:2]
        said, repair = (
            [word.rstrip("-") for word in words if word not in FILLED_PAUSES]
            for words in (self.words[begin:interruption], self.words[interruption:])
        )
        self.edited.update(range(begin, interruption))
        repeated = bool(repair) and said[-len(repair) :] == repair
        self.events[interruption - 1] = "repetition" if repeated else "repair" if repair else "deletion"

    def transcript(self, call: str, caller: str) -> Transcript:
        rows = range(len(self.words))
        labels = {
            "sentence": [YES if row in self.ends or row == rows[-1] else NO for row in rows],
            "disfluency": [self.events.get(row, "fluent") for row in rows],
            "reparandum": [YES if row in self.edited else NO for row in rows],
            "dialog-act": self.acts,
        }
        return with_disfluency(Transcript.of(self.words, speaker=call + caller, recording=call, labels=labels))


def read_call(path: Path, call: str) -> list[Transcript]:
    """The untimed words of callers A and B."""
    sides = {"A": _Side(), "B": _Side()}
    rows = csv.DictReader(io.StringIO(read_text(path), newline=""))
    try:
        for row in rows:
            sides[row["caller"]].add(row["text"], cluster_act(row["act_tag"]))
    except (KeyError, TypeError, csv.Error):
        raise InputError("not an SwDA row", "Unpack the corpus again.", path=path, line=rows.line_num) from None
    return [side.transcript(call, caller) for caller, side in sides.items()]
