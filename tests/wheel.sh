#!/usr/bin/env bash
# Builds a wheel from the last commit, installs it in a new environment outside the checkout, and uses it.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv env
env/bin/pip wheel --quiet --no-deps --wheel-dir dist "git+file://$root"
env/bin/pip install --quiet dist/*.whl
env/bin/prosodic recipe recipe
env/bin/prosodic segment recipe/egs/example.ctm | grep -x 'anna: Thanks for coming in.'
env/bin/prosodic stream <recipe/egs/example.vosk | grep 'Thanks for coming in.' >/dev/null
recipe/run.sh --stop-stage 1 >run.log
test -s recipe/egs/mini/data/test_asr-synthetic/labels.sentence
git -C "$root" ls-tree -r --name-only HEAD prosodic | (cd env/lib/python*/site-packages && xargs ls >/dev/null)
echo "The wheel is whole, segments, and starts the recipe."
