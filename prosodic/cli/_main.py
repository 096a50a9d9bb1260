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
from prosodic.core.errors import InputError
from prosodic.recipe.jobs.code import RECORD_IN, record_code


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
    except (InputError, OSError) as error:
        print(f"prosodic {args.tool}: error: {_describe(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status or 0


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def _tool(name: str) -> ModuleType:
    return importlib.import_module(f"prosodic.cli.{name.replace('-', '_')}")


def _parser(wanted: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="prosodic", description="Structure for a stream of spoken words.")
    parser.add_argument("--version", action="version", version=f"prosodic {__version__}")
    tools = parser.add_subparsers(dest="tool", metavar="TOOL", required=True)
    modules = [module.name for module in pkgutil.iter_modules(cli.__path__)]
    names = [name.replace("_", "-") for name in modules if not name.startswith("_")]
    for name in [wanted] if wanted in names else names:
        module = _tool(name)
        description = module.__doc__ or ""
        tool = tools.add_parser(name, help=description.partition("\n")[0], description=description)
        module.add_arguments(tool)
    return parser
