"""The script that a cluster node runs for each job of an array."""

from pathlib import Path
from shlex import quote

from prosodic.recipe.jobs.request import Request

# The variables are prefixed so as not to hide any that the command or path.sh uses.
_TEMPLATE = """\
#!/bin/bash
cd {directory} || exit 1
_job_number={number}
_job_log={log}
_job_command={command}
_job_done={done}.$_job_number
{{
  echo "# Running on $HOSTNAME"
  echo "# Started at $(date)"
  printf '# %s\\n' "$_job_command"
}} >"$_job_log"
SECONDS=0
(
  if [ -f ./path.sh ]; then . ./path.sh; fi
  set +eu +o pipefail
  export {thread_settings}
  eval "$_job_command"
) >>"$_job_log" 2>&1
_job_status=$?
{{
  echo "# Accounting: time=$SECONDS threads={threads}"
  echo "# Finished at $(date) with status $_job_status"
}} >>"$_job_log"
echo $_job_status >"$_job_done.partial" && mv "$_job_done.partial" "$_job_done"
# Never the job's own status: Grid Engine takes 99 and 100 as orders to requeue or hold the job.
[ $_job_status = 0 ]
"""


def job_script(request: Request, task_variable: str, done_prefix: Path) -> str:
    """Each job leaves its exit status in `<done_prefix>.<job>`."""

    def with_job_number(text: str) -> str:
        return '"$_job_number"'.join(map(quote, text.split(request.variable) if request.variable else [text]))

    return _TEMPLATE.format(
        directory=quote(str(Path.cwd())),
        number=f"${task_variable}" if request.variable else request.jobs[0],
        log=with_job_number(request.log_pattern),
        command=with_job_number(request.command_pattern),
        done=quote(str(done_prefix)),
        thread_settings=" ".join(f"{name}={value}" for name, value in request.thread_environment().items()),
        threads=request.threads,
    )
