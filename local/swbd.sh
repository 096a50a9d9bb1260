#!/usr/bin/env bash
# Downloads SwDA and Mississippi State's word times. Their licence is non-commercial.
set -euo pipefail
exec prosodic download "${1:?Usage: $0 <folder>}" \
  https://github.com/cgpotts/swda/raw/master/swda.zip \
  https://isip.piconepress.com/projects/switchboard/releases/ptree_word_alignments.tar.gz
