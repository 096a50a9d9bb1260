"""The HTML report: one file, with no script and nothing to fetch."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2

from prosodic.recipe.report.grid import Grid


@dataclass
class Section:
    title: str
    tables: list[Grid] = field(default_factory=list)
    charts: list[tuple[str, bytes]] = field(default_factory=list)


def render_page(title: str, lead: str, sections: Sequence[Section]) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    return environment.get_template("page.html").render(title=title, lead=lead, sections=sections)
