"""queue.pl and slurm.pl: submit one array, then watch for the files that its jobs leave."""

import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from prosodic.core import files
from prosodic.core.errors import InputError
from prosodic.recipe.jobs import logs
from prosodic.recipe.jobs.job_script import job_script
from prosodic.recipe.jobs.request import Request, join_for_bash
from prosodic.recipe.jobs.schedulers import NoAnswer, Scheduler
from prosodic.recipe.jobs.signals import uninterrupted
from prosodic.recipe.jobs.site_config import SiteConfig, parse_site_config

# Each wait is a tenth of the time waited so far, within these bounds in seconds.
_FILE_POLL = (0.02, 3.0)
_SCHEDULER_POLL = (2.0, 60.0)
_GRACE_VARIABLE = "PROSODIC_SYNC_SECONDS"
_DEFAULT_GRACE_SECONDS = "70"  # for what a finished job wrote to show; NFS caches a folder for up to 60 s


def run_on_cluster(request: Request, scheduler: Scheduler) -> Generator[tuple[int, int | None], None, None]:
    """Each job and its exit status, as it ends. The status of a job that vanished is None."""
    submission = _Submission(request, scheduler)
    try:
        submission.submit()
        yield from submission.wait()
    finally:
        submission.withdraw()


class _Submission:
    def __init__(self, request: Request, scheduler: Scheduler) -> None:
        self.request, self.scheduler = request, scheduler
        self.grace_seconds = _grace_seconds()
        self.pending = set(request.jobs)
        self.job_id: str | None = None
        self.warned = False

        first_log = request.log(request.jobs[0])
        folder = (first_log.parent.parent if first_log.parent.name == "log" else first_log.parent) / "q"
        # Without its job number for a whole array, so that jobs launched one by one do not share a script.
        stem = request.substitute(Path(request.log_pattern).stem, "") if len(request.jobs) > 1 else first_log.stem
        self.name = re.sub(r"[^A-Za-z0-9_.-]", "_", stem).strip(".-") or "job"
        self.script = folder / f"{self.name}.sh"
        self.scheduler_log = folder / f"{self.name}.log"
        self.done_prefix = folder / "sync" / f"done.{os.getpid()}"

    def submit(self) -> None:
        command = self._submit_command()
        self._prepare_files(command)
        with uninterrupted():
            reply = subprocess.run(["bash", "-c", command], stdin=subprocess.DEVNULL, capture_output=True)
            answer = os.fsdecode(reply.stdout + reply.stderr).strip()
            if reply.returncode == 0 and (match := re.search(self.scheduler.job_id_pattern, answer)):
                self.job_id = match[1]
        if self.job_id is None:
            config = self.request.options.get("config", self.scheduler.config_path)
            cause = "the submission failed" if reply.returncode else "the submission gave no job id"
            raise InputError(f"{cause}: {answer.rstrip('.')}", f"Check {config}. The command was: {command}")

    def _submit_command(self) -> str:
        config = _site_config(self.request, self.scheduler)
        # Schedulers read these characters as syntax. Only their own messages are lost: jobs open their logs.
        output = os.devnull if re.search(r"[,:%$\\]", str(self.scheduler_log)) else str(self.scheduler_log)
        parts = (
            config.command,
            shlex.join(self.scheduler.flags(self.request, self.name, output)),
            config.flags(self.scheduler.site_options(self.request)),
            join_for_bash(self.request.scheduler_flags),
            shlex.quote(str(self.script)),
        )
        return " ".join(filter(None, parts))

    def _prepare_files(self, command: str) -> None:
        for job in self.request.jobs:
            log = self.request.log(job)
            log.parent.mkdir(parents=True, exist_ok=True)
            if log.is_file():  # it would be shown as the log of a job that never started
                log.unlink()
        self.done_prefix.parent.mkdir(parents=True, exist_ok=True)
        self._remove_done_files()
        self.scheduler_log.write_bytes(b"")
        script = job_script(self.request, self.scheduler.task_variable, self.done_prefix)
        with files.atomic_path(self.script) as partial:
            partial.write_bytes(os.fsencode(f"{script}# Submitted with: {' '.join(command.splitlines())}\n"))
            partial.chmod(partial.stat().st_mode | 0o100)

    def wait(self) -> Iterator[tuple[int, int | None]]:
        started = time.monotonic()
        next_question = _SCHEDULER_POLL[0]
        over_since = None
        while True:
            yield from self._collect()
            if not self.pending:
                return
            waited = time.monotonic() - started
            if waited >= next_question:
                next_question = waited + _pause(waited, _SCHEDULER_POLL)
                if not (reason := self._why_over()):
                    over_since = None
                elif over_since is None:
                    over_since = waited
                elif waited - over_since >= self.grace_seconds:
                    yield from self._collect()
                    yield from self._give_up(reason)
                    return
            time.sleep(_pause(waited, _FILE_POLL))

    def _collect(self) -> Iterator[tuple[int, int]]:
        present = set(os.listdir(self.done_prefix.parent))
        for job in sorted(self.pending):
            done = self.done_prefix.with_name(f"{self.done_prefix.name}.{job}")
            if done.name in present and (status := done.read_text().strip()):
                self.pending.remove(job)
                yield job, int(status)

    def _why_over(self) -> str | None:
        assert self.job_id
        try:
            return self.scheduler.why_over(self.job_id)
        except NoAnswer as error:  # jobs outlive a controller's restart, so go on waiting
            if not self.warned:
                print(f"warning: still waiting for job {self.job_id}, but cannot check on it: {error}", file=sys.stderr)
            self.warned = True
            return None

    def _give_up(self, reason: str) -> Iterator[tuple[int, None]]:
        messages = "".join(f"{line}\n" for line in logs.last_lines(self.scheduler_log))
        note = f"{messages}# Job {self.job_id} vanished: {reason}. Check its memory and time limits.\n"
        for job in sorted(self.pending):
            logs.append(self.request.log(job), note)
            yield job, None

    def withdraw(self) -> None:
        """Leaves nothing in the queue, whether the wait ended well or not."""
        if self.job_id and self.pending:
            try:
                self.scheduler.cancel(self.job_id)
            except NoAnswer as error:
                print(f"warning: job {self.job_id} could not be cancelled: {error}", file=sys.stderr)
        self._remove_done_files()

    def _remove_done_files(self) -> None:
        for done in self.done_prefix.parent.glob(f"{self.done_prefix.name}.*"):
            done.unlink(missing_ok=True)


def _site_config(request: Request, scheduler: Scheduler) -> SiteConfig:
    path = request.options.get("config", scheduler.config_path)
    if os.path.exists(path):
        return parse_site_config(files.read_lines(path), path)
    if "config" in request.options:
        raise InputError("no such file", "Check --config.", path=path)
    source = f"built-in {path}"
    return parse_site_config(files.numbered_lines(scheduler.built_in_config, source), source)


def _grace_seconds() -> int:
    value = os.environ.get(_GRACE_VARIABLE, _DEFAULT_GRACE_SECONDS)
    if not value.isdecimal():
        raise InputError(f"{_GRACE_VARIABLE} takes a whole number, not '{value}'")
    return int(value)


def _pause(waited: float, bounds: tuple[float, float]) -> float:
    return min(max(waited / 10, bounds[0]), bounds[1])
