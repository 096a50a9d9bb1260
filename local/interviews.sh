#!/usr/bin/env bash
# Downloads Audrey Tang's transcripts.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/audreyt/transcript/archive/1524a5d25dd6a05608062d9f86ae3b57f2be79da.zip
