"""A table of text, and its four renderings. Cells stay text in each."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass

from prosodic.core.cells import inert_cell

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
}


@dataclass(frozen=True)
class Grid:
    name: str  # of its files
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [self.header, ["-" * width for width in widths], *self.rows]
        body = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([self.title, *body, self.note]).rstrip() + "\n"

    def markdown(self) -> str:
        lines = [[_markdown(cell) for cell in line] for line in (self.header, *self.rows)]
        lines.insert(1, ["---"] * len(self.header))
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return f"**{_markdown(self.title)}**\n\n{body}\n\n{_markdown(self.note)}".rstrip() + "\n"

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(map(inert_cell, line) for line in (self.header, *self.rows))
        return text.getvalue()

    def latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, line)) + r" \\" for line in (self.header, *self.rows))
        table = [rf"\begin{{tabular}}{{{'l' * len(self.header)}}}", r"\hline", header, r"\hline", *rows, r"\hline"]
        caption = rf"\caption{{{_latex(f'{self.title}. {self.note}'.strip())}}}"
        return "\n".join([r"\begin{table}", r"\centering", caption, *table, r"\end{tabular}", r"\end{table}", ""])


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)", lambda match: f"\\{match[0]}", text)


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
