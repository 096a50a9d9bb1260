#!/usr/bin/env bash
# Prints what `prosodic fit-marks` learns from, all of it dev data: recognisers' output with its reference, and edited text.
set -euo pipefail
work=${1:?Usage: $0 <work>}

# files CORPUS PATTERN: the corpus's files whose path ends so.
files() {
  local root=${PROSODIC_CORPORA:-/dev/null}/$1
  [ -d "$root" ] || root=$work/$1/corpus
  find "$root/" -type f -path "*/$2" | LC_ALL=C sort
}

# pair REFERENCE: a line for each output on standard input.
pair() { while read -r output; do printf '%s\t%s\n' "$1" "$output"; done; }

files consultations 'cleaned_transcripts/day[12]_*' | while read -r reference; do
  name=$(basename "$reference" _pure_text.txt)
  files consultations "results/transcripts/*/${name}_*.txt" | pair "$reference"
done
while read -r call; do
  for vendor in amazon google microsoft speechmatics; do
    files earnings "earnings21/output/$vendor/$call.nlp" | pair "$(files earnings "earnings21/*/nlp_references/$call.nlp")"
  done
done <egs/earnings/dev.list
for corpus in changelog interviews speeches; do
  while read -r pattern; do
    files "$corpus" "$pattern.[mt]*"
  done <"egs/$corpus/dev.list"
done
