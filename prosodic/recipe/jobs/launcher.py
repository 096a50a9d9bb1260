"""The one launcher behind utils/run.pl, queue.pl and slurm.pl. It starts often, so it imports little."""

import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing

from prosodic.core.errors import InputError
from prosodic.recipe.jobs import logs
from prosodic.recipe.jobs.local import run_locally
from prosodic.recipe.jobs.request import USAGE, Request, parse_request
from prosodic.recipe.jobs.signals import Interrupted, raise_on_signals

_HELP = """\
Runs the command once for each JOB, with its output in the log, and waits for all of them.

  --num-threads N    cores for each job (default 1)
  --max-jobs-run N   most jobs at a time
  --mem SIZE         memory for each job, such as 4G (queue.pl, slurm.pl)
  --gpu N            GPUs for each job
  --config FILE      site settings (queue.pl: conf/queue.conf, slurm.pl: conf/slurm.conf)
  --pick WHICH       rerun only the failed or incomplete jobs (run.pl)"""


def main(name: str, arguments: Sequence[str]) -> int:
    if list(arguments[:1]) in (["--help"], ["-h"]):
        print(f"usage: {name} {USAGE}\n{_HELP}")
        return 0
    raise_on_signals()
    try:
        request = parse_request(arguments)
        with closing(_run(name, request)) as endings:
            failures = {job: status for job, status in _with_progress(endings, request) if status != 0}
    except (InputError, OSError) as error:
        print(f"{name}: error: {error}", file=sys.stderr)
        return 1
    except Interrupted as interruption:
        interruption.pass_on()
        return 1
    if failures:
        _report(name, request, failures)
    return 1 if failures else 0


def _run(name: str, request: Request) -> Generator[tuple[int, int | None], None, None]:
    if name == "run.pl":
        return run_locally(request)
    from prosodic.recipe.jobs.cluster import run_on_cluster
    from prosodic.recipe.jobs.schedulers import SCHEDULERS

    if name not in SCHEDULERS:
        raise InputError("the launcher's name says where jobs run", "Call it run.pl, queue.pl or slurm.pl.")
    return run_on_cluster(request, SCHEDULERS[name])


def _with_progress(endings: Iterable[tuple[int, int | None]], request: Request) -> Iterable[tuple[int, int | None]]:
    if len(request.jobs) == 1 or not sys.stderr.isatty():
        return endings
    try:
        from tqdm import tqdm
    except ImportError:  # a checkout's launchers work before anything is installed
        return endings
    tqdm.monitor_interval = 0  # its thread would receive the signals that we hold back
    name = request.substitute(request.log_pattern, "*").rpartition("/")[2]
    return tqdm(endings, desc=name, total=len(request.jobs), unit="job", leave=False)


def _report(name: str, request: Request, failures: dict[int, int | None]) -> None:
    first = min(failures)
    log, status = request.log(first), failures[first]
    if len(request.jobs) > 1:
        every_log = request.substitute(request.log_pattern, "*")
        summary = f"{len(failures)} / {len(request.jobs)} failed, log is in {every_log}"
    elif name == "run.pl" or status is None:
        summary = f"job failed, log is in {log}"
    else:
        summary = f"job failed with status {status}, log is in {log}"
    heading = f"{name}: {log} ends" + (":" if status is None else f" (status {status}):")
    print(f"{name}: {summary}", heading, *(f"  {line}" for line in logs.last_lines(log)), sep="\n", file=sys.stderr)
