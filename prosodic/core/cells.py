"""Users' text as a cell of a spreadsheet."""

import re

NUMBER = re.compile(r"[-+]?\d+(\.\d*)?(e[-+]?\d+)?")


def inert_cell(cell: str) -> str:
    """A spreadsheet would run a cell that begins like a formula; a leading apostrophe makes it text."""
    return f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) and not NUMBER.fullmatch(cell) else cell
