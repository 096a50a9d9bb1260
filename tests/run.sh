#!/usr/bin/env bash
# Installs what is needed, then runs the linters and the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
utils/setup_env.sh test
. ./path.sh

ruff check .
ruff format --check .
mypy
lint-imports --no-cache
shellcheck -x ./*.sh .ci/run {local,steps,tests,utils}/*.sh egs/*/*.sh utils/run.pl
pytest -q --numprocesses 3 --dist loadgroup "$@" # many tests mostly wait
