# shellcheck shell=bash
# Every job sources this, so it only sets the environment. utils/setup_env.sh does the installing.
PROSODIC_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH="$PROSODIC_ROOT/.venv/bin:$PROSODIC_ROOT/utils:$PATH"
export PYTHONUTF8=1
