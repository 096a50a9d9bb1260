"""run.pl: jobs as child processes, a few at a time."""

import os
import signal
import time
from collections import deque
from collections.abc import Generator

from prosodic.core.errors import InputError
from prosodic.recipe.jobs import logs
from prosodic.recipe.jobs.processes import terminate_trees
from prosodic.recipe.jobs.request import Request
from prosodic.recipe.jobs.signals import uninterrupted


def run_locally(request: Request) -> Generator[tuple[int, int], None, None]:
    """Each job and its exit status, as it ends."""
    kept = _kept_statuses(request)
    yield from kept.items()
    waiting = deque(job for job in request.jobs if job not in kept)
    limit = request.max_jobs_run or _default_limit(request)
    running: dict[int, tuple[int, float]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < limit:
                job = waiting.popleft()
                with uninterrupted():
                    running[_start(request, job)] = job, time.monotonic()
            pid, wait_status = os.wait()
            if pid in running:  # a shell's process substitution can be our child too
                job, started = running.pop(pid)
                code = os.waitstatus_to_exitcode(wait_status)
                status = code if code >= 0 else 128 - code
                logs.end(request.log(job), status, round(time.monotonic() - started), request.threads)
                yield job, status
    finally:
        terminate_trees(running)


def _kept_statuses(request: Request) -> dict[int, int]:
    """The earlier results of the jobs that --pick leaves alone."""
    pick = request.options.get("pick", "all")
    if pick not in ("all", "failed", "incomplete"):
        raise InputError(f"--pick takes all, failed or incomplete, not '{pick}'")
    if pick == "all":
        return {}
    recorded = ((job, logs.recorded_status(request.log(job))) for job in request.jobs)
    return {job: status for job, status in recorded if status is not None and (status == 0 or pick == "incomplete")}


def _default_limit(request: Request) -> int:
    if request.options.get("gpu", "0") != "0":
        return 1  # nothing shares out this machine's GPUs
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // request.threads)


def _start(request: Request, job: int) -> int:
    """The job keeps our process group and open descriptors, so the caller's kill reaches it and its lock stays held."""
    log, command = request.log(job), request.substitute(request.command_pattern, job)
    logs.begin(log, command)
    return os.posix_spawnp(
        "bash",
        ["bash", "-c", command],
        os.environ | request.thread_environment(),
        file_actions=[(os.POSIX_SPAWN_OPEN, 1, log, os.O_WRONLY | os.O_APPEND, 0), (os.POSIX_SPAWN_DUP2, 1, 2)],
        setsigmask=(),
        setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these, and children would too
    )
