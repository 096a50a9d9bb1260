"""Settings files in Kaldi's form: `--name=value` lines and `#` comments."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any, TypeVar

from prosodic.core.errors import InputError
from prosodic.core.files import StrPath, read_lines

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")


def read_settings(defaults: Settings, paths: Sequence[StrPath]) -> Settings:
    """`defaults` with the files' values; a later file overrides an earlier one."""
    values = asdict(defaults)
    for path in paths:
        for number, line in read_lines(path):
            option, _, text = (part.strip() for part in line.partition("#")[0].partition("="))
            name = option.removeprefix("--").replace("-", "_")
            if not option:
                continue
            if name not in values:
                known = ", ".join(f"--{name.replace('_', '-')}" for name in values)
                raise InputError(f"unknown setting {option!r}", f"Write --name=value: {known}.", path=path, line=number)
            try:
                values[name] = _parse(text, values[name])
            except (KeyError, ValueError):
                remedy = f"Write a value like {str(values[name]).lower()}."
                raise InputError(f"{text!r} is no value for {option}", remedy, path=path, line=number) from None
    return replace(defaults, **values)


def _parse(text: str, default: Any) -> Any:
    if isinstance(default, bool):
        return {"true": True, "false": False}[text.lower()]
    value = type(default)(text)
    if not isinstance(value, str) and not 0 <= value < float("inf"):
        raise ValueError(text)
    return value
