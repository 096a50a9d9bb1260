#!/usr/bin/env bash
# Downloads Rev's Earnings-21 and Earnings-22 transcripts and recogniser output.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/revdotcom/speech-datasets/archive/2f1a8f00bc2bd72e57a459c7ac8dae4041e3e078.zip
