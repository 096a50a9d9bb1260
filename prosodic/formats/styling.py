"""Putting a subtitle's tags back around its words."""

import re
from collections.abc import Callable, Collection
from itertools import groupby

from prosodic.core.arrays import Rows
from prosodic.core.labels import UNLABELLED
from prosodic.formats import notes
from prosodic.formats.captions import tag_name
from prosodic.formats.document import Cue, Document, joined


def styled(document: Document, rows: Rows, allowed: Collection[str], escape: Callable[[str], str]) -> str:
    """One line, with those of its tags that the format has."""
    styles = document.transcript.labels.get(notes.STYLE)
    if styles is None:
        return escape(joined(document.annotated, document.spaced, rows))
    line, first = "", 0
    for style, run in groupby(styles[rows]):
        members = rows[first : (first := first + len(list(run)))]
        tags = [tag for tag in re.findall("<[^<>]*>", style) if tag_name(tag) in allowed]
        line += " " * bool(line and document.spaced[members[0]]) + "".join(tags)
        line += escape(joined(document.annotated, document.spaced, members)) + "".join(
            f"</{tag_name(tag)}>" for tag in tags[::-1]
        )
    return line


def placement(document: Document, cue: Cue) -> str:
    placements = document.transcript.labels.get(notes.PLACEMENT)
    given = UNLABELLED if placements is None else placements[cue.lines[0].rows[0]]
    return "" if given == UNLABELLED else given
