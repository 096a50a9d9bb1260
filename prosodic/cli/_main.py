"""Finds the tool, runs it, and turns the user's mistakes into one message."""

import argparse
import atexit
import gc
import importlib
import os
import pkgutil
import sys
import warnings
from collections.abc import Sequence
from types import ModuleType

from prosodic import __version__, cli
from prosodic.core.errors import InputError, describe
from prosodic.recipe.jobs.code import RECORD_IN, record_code

_COMMANDS = ("segment", "stream", "score", "features", "plot", "recipe")
_BENCH = ("compare", "average", "export", "add-system")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # Jobs are the unit of parallelism; a launcher's --num-threads raises this.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    gc.set_threshold(200_000, 50, 50)  # readers make millions of small lists and no cycles
    atexit.register(gc.freeze)  # spares the last collections, a third of a short job
    args = _parser(arguments[0] if arguments else "").parse_args(arguments)
    warnings.formatwarning = lambda message, *_, **__: f"prosodic {args.tool}: warning: {message}\n"
    try:
        status = _tool(args.tool).run(args)
        sys.stdout.flush()
        if folder := os.environ.get(RECORD_IN):
            record_code(folder)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError, MemoryError) as error:
        print(f"prosodic {args.tool}: error: {describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0


def _tool(name: str) -> ModuleType:
    return importlib.import_module(f"prosodic.cli.{name.replace('-', '_')}")


def tool_names() -> list[str]:
    names = (module.name for module in pkgutil.iter_modules(cli.__path__))
    return [name.replace("_", "-") for name in names if not name.startswith("_")]


def _summary(name: str) -> str:
    return (_tool(name).__doc__ or "").partition("\n")[0]


def _overview() -> str:
    others = [name for name in tool_names() if name not in _COMMANDS + _BENCH]
    groups = {
        "commands": _COMMANDS,
        "on a recipe's runs": _BENCH,
        "the recipe's tools, which run.sh and steps/ call": others,
    }
    return "\n\n".join(
        f"{heading}:\n" + "\n".join(f"  {name:20}{_summary(name)}" for name in names)
        for heading, names in groups.items()
    )


def _parser(wanted: str) -> argparse.ArgumentParser:
    names = [wanted] if wanted in tool_names() else tool_names()
    parser = argparse.ArgumentParser(
        prog="prosodic",
        description="Structure for a stream of spoken words." + ("" if len(names) == 1 else f"\n\n{_overview()}"),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"prosodic {__version__}")
    tools = parser.add_subparsers(dest="tool", metavar="COMMAND", required=True, help="see prosodic COMMAND --help")
    for name in names:
        _tool(name).add_arguments(tools.add_parser(name, description=_tool(name).__doc__))
    return parser
