#!/usr/bin/env bash
# Downloads Changelog Media's podcast transcripts.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/thechangelog/transcripts/archive/44a0e16c5919d332e05de481919fbfca90a2c90b.zip
