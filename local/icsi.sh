#!/usr/bin/env bash
# Downloads the MRDA annotation and the NXT release, without audio.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/NathanDuran/MRDA-Corpus/archive/58006b32d4e36ca518e365899924cd56035466a2.zip \
  https://groups.inf.ed.ac.uk/ami/ICSICorpusAnnotations/ICSI_plus_NXT.zip
