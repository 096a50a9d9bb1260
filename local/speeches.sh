#!/usr/bin/env bash
# Downloads US presidents' speeches.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/kfogel/presidential-speeches/archive/a4c8b38eeba49703f515a701db03e60417e042e6.zip
