"""numba, with its cache wherever one can be written."""

from collections.abc import Callable
from functools import cache
from typing import Any


def compiled(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """A decorator like `njit(cache=True)`. Where no folder can be written, it compiles on each run."""
    from numba import njit

    def decorate(plain: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, **options)(plain)
        except RuntimeError:
            return njit(**options)(plain)

    return decorate if function is None else decorate(function)


@cache
def compiled_later(function: Callable[..., Any]) -> Any:
    """For a loop that small inputs run as plain Python, since loading numba takes longer than they do."""
    return compiled(function)
