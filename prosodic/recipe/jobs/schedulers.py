"""All that differs between Grid Engine and Slurm."""

import re
import subprocess
from abc import ABC, abstractmethod

from prosodic.recipe.jobs.request import Request

_ANSWER_SECONDS = 60


class NoAnswer(Exception):
    """The scheduler could not be asked, which says nothing about its jobs."""


class Scheduler(ABC):
    config_path: str
    built_in_config: str
    task_variable: str
    job_id_pattern: str
    cancel_program: str

    @abstractmethod
    def flags(self, request: Request, name: str, output: str) -> list[str]:
        """Submission flags for the job's name, its array, and the file for the scheduler's own messages."""

    @abstractmethod
    def why_over(self, job_id: str) -> str | None:
        """None while some task runs or may yet run."""

    def site_options(self, request: Request) -> dict[str, str]:
        """The options that the site's config must translate."""
        return {name: value for name, value in request.options.items() if name not in ("config", "max_jobs_run")}

    def cancel(self, job_id: str) -> None:
        _ask([self.cancel_program, *self.naming(job_id)], unknown_job="does not exist|Invalid job id")

    def naming(self, job_id: str) -> list[str]:
        """The arguments that name this job."""
        return [job_id]


class GridEngine(Scheduler):
    config_path = "conf/queue.conf"
    built_in_config = """
        command qsub -V -cwd -S /bin/bash -j y
        option mem=* -l mem_free=$0
        option mem=0
        option num_threads=* -pe smp $0
        option num_threads=1
        option max_jobs_run=* -tc $0
        option gpu=* -l gpu=$0
        option gpu=0
    """
    task_variable = "SGE_TASK_ID"
    job_id_pattern = r"(?m)(?:Your job\S* |^(?=\d+(?:\.\S+)?$))(\d+)"  # the second form is -terse's
    cancel_program = "qdel"

    def flags(self, request: Request, name: str, output: str) -> list[str]:
        array = ["-t", f"{request.jobs[0]}-{request.jobs[-1]}"] if request.variable else []
        return ["-N", name if name[0].isalpha() else f"job{name}", "-o", output, *array]

    def site_options(self, request: Request) -> dict[str, str]:
        options = super().site_options(request)
        if request.variable and "max_jobs_run" in request.options:  # qsub takes a limit only for an array
            options["max_jobs_run"] = str(request.max_jobs_run)
        return options

    def why_over(self, job_id: str) -> str | None:
        details = _ask(["qstat", "-j", job_id], unknown_job="do not exist")
        if details is None:
            return "Grid Engine no longer lists it"
        if error := re.search(r"^error reason.*?:\s*(.*)", details, re.MULTILINE):
            rows = [line.split() for line in (_ask(["qstat"], unknown_job="do not exist") or "").splitlines()]
            if all("E" in row[4] for row in rows if row[:1] == [job_id]):
                return f"Grid Engine could not run it ({error[1]})"
        return None


class Slurm(Scheduler):
    config_path = "conf/slurm.conf"
    built_in_config = """
        command sbatch --export=ALL --nodes=1 --ntasks=1
        option mem=* --mem=$0
        option mem=0
        option num_threads=* --cpus-per-task=$0
        option gpu=* --gres=gpu:$0
        option gpu=0
        option time=* --time=$0
    """
    task_variable = "SLURM_ARRAY_TASK_ID"
    # The second form is --parsable's. After -M the cluster is part of the id: elsewhere, the number is another job's.
    job_id_pattern = r"(?m)(?:Submitted batch job |^(?=\d+(?:;\S+)?$))(\d+(?:(?:;| on cluster )\S+)?)"
    cancel_program = "scancel"
    _FINAL_STATES = frozenset(
        [
            "BOOT_FAIL",
            "CANCELLED",
            "COMPLETED",
            "DEADLINE",
            "FAILED",
            "NODE_FAIL",
            "OUT_OF_MEMORY",
            "PREEMPTED",
            "TIMEOUT",
        ]
    )

    def flags(self, request: Request, name: str, output: str) -> list[str]:
        limit = f"%{request.max_jobs_run}" if request.max_jobs_run else ""
        array = ["--array", f"{request.jobs[0]}-{request.jobs[-1]}{limit}"] if request.variable else []
        return ["--job-name", name, "--open-mode=append", "--output", output, *array]

    def naming(self, job_id: str) -> list[str]:
        number, *cluster = re.split(";| on cluster ", job_id)
        return [number, *(f"--clusters={name}" for name in cluster)]

    def why_over(self, job_id: str) -> str | None:
        listing = _ask(["squeue", "-h", "-t", "all", "-o", "%T", "-j", *self.naming(job_id)], "Invalid job id")
        states = set(re.sub(r"(?m)^CLUSTER:.*", "", listing or "").split())
        if states - self._FINAL_STATES:
            return None
        causes = ", ".join(sorted(states - {"COMPLETED"}))
        return f"Slurm reports {causes}" if causes else "Slurm no longer runs it"


SCHEDULERS = {"queue.pl": GridEngine(), "slurm.pl": Slurm()}


def _ask(command: list[str], unknown_job: str) -> str | None:
    """The command's output, or None if the scheduler does not know the job."""
    try:
        reply = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=_ANSWER_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoAnswer(str(error)) from None
    if reply.returncode == 0:
        return reply.stdout
    complaint = " ".join((reply.stderr + reply.stdout).split())
    if not complaint or re.search(unknown_job, complaint):
        return None
    raise NoAnswer(f"{command[0]}: {complaint}")
