"""The bookkeeping of a shell step: lock, check, begin and finish its output folder.

`begin` exits with 3 if the output is current.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prosodic.core.errors import InputError

CURRENT = 3


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("lock", "begin", "finish", "discard"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lock", type=int, metavar="FD", help="an open file to lock for as long as it stays open")
    parser.add_argument("--settings", nargs="*", default=[], metavar="NAME=VALUE")
    for name in ("--inputs", "--sources", "--outputs"):
        parser.add_argument(name, nargs="*", type=Path, default=[])
    parser.add_argument("--force", action="store_true", help="begin even if the output is current")
    parser.add_argument("--check-stage", metavar="N", help="change nothing; if the output is stale, name stage N")
    parser.add_argument("--trust-inputs", action="store_true", help="check only that the output is whole")


def run(args: Namespace) -> int:
    from prosodic.recipe.jobs.locks import claim, hold_lock
    from prosodic.recipe.jobs.stamps import Step, code_changed, discard, finish

    is_locked = args.lock is not None and hold_lock(args.lock, args.folder)
    if args.action == "lock":
        claim(args.folder, is_locked)
    elif args.action == "finish":
        finish(args.folder)
    elif args.action == "discard":
        discard(args.folder)
    elif args.action == "begin":
        step = Step(args.folder, args.settings, args.inputs, args.sources, args.outputs)
        reason = step.why_stale(args.trust_inputs)
        if args.check_stage and reason:
            remedy = f"Run stage {args.check_stage} first, with --stage {args.check_stage}."
            raise InputError(f"the output of stage {args.check_stage} {reason}", remedy, path=args.folder)
        if args.check_stage or not (reason or args.force or code_changed(args.folder)):
            return CURRENT
        step.begin(args.force)
    return 0
