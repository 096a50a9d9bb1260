"""NITE XML (NXT): stand-off annotation that points into other files by id."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from prosodic.core.errors import InputError
from prosodic.core.files import read_bytes

ID = "nite:id"
_TARGET = re.compile(r"id\(([^)]*)\)")


def read_xml(path: Path) -> Element:
    """Prefixes stay in the names (`nite:child`). Entities are refused, so none is ever expanded."""
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def refuse_entity(*_: object) -> None:
        remedy = "Use the publisher's file, which declares none."
        raise InputError("XML entities are not allowed", remedy, path=path, line=parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse_entity
    try:
        parser.Parse(read_bytes(path), True)
    except (expat.ExpatError, LookupError) as error:
        raise InputError(f"invalid XML ({error})", "Unpack it again.", path=path, line=parser.ErrorLineNumber) from None
    return builder.close()


def id_range(link: Element) -> tuple[str, str]:
    """The first and last id that a `nite:child` or `nite:pointer` names."""
    target = link.get("href", "").partition("#")[2]
    ids = _TARGET.findall(target) or [target]
    return ids[0], ids[-1]


def child_ranges(element: Element) -> Iterator[tuple[str, str]]:
    return (id_range(child) for child in element if child.tag == "nite:child")
