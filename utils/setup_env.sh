#!/usr/bin/env bash
# Creates .venv and installs this checkout in it, with the given extras. Does nothing if that is already so.
set -euo pipefail
cd "$(dirname "$0")/.."
extras=${1:-}
[ -f setup.py ] || exit 0 # a recipe directory made by `prosodic recipe` uses the installed package

installed=.venv/installed${extras:+-$extras}
wanted="$PWD $(cksum <setup.py)"
is_current() { [ -x .venv/bin/prosodic ] && [ "$(cat "$installed" 2>/dev/null)" = "$wanted" ]; }
is_current && exit 0

python=${PYTHON:-python3}
if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "$0: error: Python 3.11 or later is needed. Set PYTHON to one." >&2
  exit 1
fi
mkdir -p .venv
exec 7>.venv/.lock
"$python" -c 'import fcntl; fcntl.flock(7, fcntl.LOCK_EX)' 2>/dev/null || true # some shared disks have no locks
is_current && exit 0

echo "Installing into $PWD/.venv. This takes a few minutes, once."
"$python" -m venv .venv
.venv/bin/python -m pip install --quiet --editable ".${extras:+[$extras]}"
.venv/bin/python -m compileall -q prosodic # pip does not for an editable install, and jobs may not be able to
echo "$wanted" >"$installed"
echo "$wanted" >.venv/installed
