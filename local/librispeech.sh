#!/usr/bin/env bash
# Downloads five hours of LibriSpeech, and the punctuated text of LibriSpeech-PC.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://www.openslr.org/resources/31/train-clean-5.tar.gz \
  https://www.openslr.org/resources/145/manifests.tar.gz
