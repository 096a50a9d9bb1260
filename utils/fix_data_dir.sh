#!/usr/bin/env bash
# shellcheck source=path.sh
. "$(dirname "$0")/../path.sh"
exec prosodic fix-data "$@"
