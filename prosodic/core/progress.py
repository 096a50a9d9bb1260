"""A progress bar on a terminal, and nothing, not even the import, elsewhere."""

import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")
_QUIET_SECONDS = 1.0


def progress(items: Iterable[Item], total: int | None = None, unit: str = "it") -> Iterable[Item]:
    if (total is not None and total < 2) or not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, total=total, unit=unit, leave=False, delay=_QUIET_SECONDS)
