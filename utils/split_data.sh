#!/usr/bin/env bash
# Writes <data>/split<N>/1 to N, keeping each meeting whole.
set -euo pipefail
# shellcheck source=path.sh
. "$(dirname "$0")/../path.sh"
if [ $# -ne 2 ] || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 <data> <N>" >&2
  [ "${1:-}" = --help ] && exit 0 || exit 1
fi
rm -rf "${1:?}/split$2"
made=$(prosodic split-data "$1" "$1/split$2" "$2")
if [ "$made" -lt "$2" ]; then
  rm -rf "${1:?}/split$2"
  echo "$0: error: $1 has only $made meetings. Ask for at most that many parts." >&2
  exit 1
fi
