"""The one exception that means "the user can fix this"."""

from os import PathLike


class InputError(ValueError):
    """Bad input, shown as `file:line: cause. Remedy.` with no traceback."""

    def __init__(
        self, cause: str, remedy: str = "", *, path: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        self.cause, self.remedy, self.path, self.line = cause, remedy, path, line
        place = ":".join(str(part) for part in (path, line) if part is not None)
        super().__init__((f"{place}: " if place else "") + cause + (f". {remedy}" if remedy else ""))
