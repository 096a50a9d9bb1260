"""The one exception that means "the user can fix this"."""

from functools import partial
from os import PathLike


class InputError(ValueError):
    """Bad input, shown as `file:line: cause. Remedy.` with no traceback."""

    def __init__(
        self, cause: str, remedy: str = "", *, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.cause, self.remedy, self.path, self.line = cause, remedy, path, line
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__((f"{place}: " if place else "") + cause + (f". {remedy}" if remedy else ""))

    def __reduce__(self) -> tuple[object, ...]:
        """So that it keeps its fields on the way back from a worker process."""
        return partial(InputError, path=self.path, line=self.line), (self.cause, self.remedy)


def describe(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory. Split the input by recording, and give a folder as the output."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
