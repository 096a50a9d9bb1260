#!/usr/bin/env bash
# Downloads AMI's manual annotations, without audio.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip
