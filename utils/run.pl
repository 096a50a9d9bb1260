#!/bin/sh
# run.pl, queue.pl and slurm.pl are this one file: the name it is called by says where the jobs run.
# The launcher is prosodic/recipe/jobs/launcher.py, from this checkout or else the installed package. See docs/clusters.md.
file=$(readlink -f -- "$0")
root=${file%/*/*}
python=$root/.venv/bin/python
[ -x "$python" ] || python=python3
exec "$python" -c '
import sys
sys.path[0] = sys.argv[1]
from prosodic.recipe.jobs.launcher import main
sys.exit(main(sys.argv[2], sys.argv[3:]))' "$root" "${0##*/}" "$@"
