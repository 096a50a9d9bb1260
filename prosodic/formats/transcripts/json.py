"""JSON: any recogniser's for reading, and our own for writing."""

import json
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import compress, islice
from typing import Any

from prosodic.formats.document import Document, Sentence, Word
from prosodic.formats.recognisers.reader import read_json_text
from prosodic.formats.transcripts import Format

_OPENING = re.compile(r'\{\s*["}]|\[\s*(?:[\[{]\s*["\[\]{}]|\]\s*$)')
_BLOCK = 20_000


def _listed(items: Iterator[Any], fields: Sequence[str], unasked: Collection[str]) -> Iterator[str]:
    separator, wanted = "", [name not in unasked for name in fields]
    keys = list(compress(fields, wanted))
    while block := [dict(zip(keys, compress(item, wanted), strict=True)) for item in islice(items, _BLOCK)]:
        entries = json.dumps(block, ensure_ascii=False, check_circular=False, separators=(",", ":"))
        yield separator + entries[1:-1].replace('},{"', '},\n{"')
        separator = ",\n"


def write(document: Document) -> Iterator[str]:
    columns = {
        "disfluency": document.disfluency,
        "changed": document.changed,
        "confidence": document.transcript.confidence,
    }
    yield '{"words": [\n'
    yield from _listed(document.iter_words(), Word._fields, [key for key, column in columns.items() if column is None])
    yield '\n], "sentences": [\n'
    unasked = [key for key in ("act", "topic", "paragraph") if all(getattr(s, key) is None for s in document.sentences)]
    yield from _listed(iter(document.sentences), Sentence._fields, unasked)
    about = {name: {"language": own.language, "split_by": own.split_by} for name, own in document.recordings.items()}
    languages = {own.language for own in document.recordings.values()}
    rest = {
        "evidence": document.evidence,
        "language": languages.pop() if len(languages) == 1 else None,
        "recordings": about,
    }
    yield "\n], " + json.dumps(rest, ensure_ascii=False)[1:] + "\n"


FORMAT = Format(
    "json", (".json", ".jsonl", ".json3"), read_json_text, lambda opening: bool(_OPENING.match(opening)), write
)
