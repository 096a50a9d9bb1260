#!/usr/bin/env bash
# Downloads PriMock57's reference, with fourteen recognisers' output for it.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/Omi-Health/medical-STT-eval/archive/c0e6c11528ec150f5ff98627f8e86c2d6e731c33.zip
