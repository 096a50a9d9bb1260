#!/usr/bin/env bash
help_message="Usage: $0 [options] <reader> <corpus> <lists> <data>
Writes <data>/{train,dev,test}, split by <lists>/*.list. An empty <corpus> only checks the existing output."
. utils/step.sh
. utils/parse_options.sh
expect_arguments $# 4
reader=$1 corpus=$2 lists=$3 data=$4

[ -n "$corpus" ] && from=(--sources "$corpus") || from=(--trust-inputs)
begin_step "$data/local/prepared" --settings "reader=$reader" --inputs "$lists"/*.list "${from[@]}" \
  --outputs "$data"/{train,dev,test}
launch 1 prepare "$reader" "$corpus" "$lists" "$data"
finish_step
