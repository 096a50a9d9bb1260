#!/usr/bin/env bash
# Downloads Rev's Earnings-21 and Earnings-22 transcripts and recogniser output.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/revdotcom/speech-datasets/archive/refs/heads/main.zip
