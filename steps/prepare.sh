#!/usr/bin/env bash
help_message="Usage: $0 [options] <reader> <corpus> <lists> <data>
Writes <data>/{train,dev,test}, split by <lists>/*.list. An empty <corpus> only checks the existing output.
With --test-reader, --test-corpus and --test-lists, the test set is that of another corpus."
. utils/step.sh
test_reader='' test_corpus='' test_lists=''
. utils/parse_options.sh
expect_arguments $# 4
reader=$1 corpus=$2 lists=$3 data=$4

[ -n "$corpus" ] && from=(--sources "$corpus") || from=(--trust-inputs)
all_lists=("$lists"/*.list) other=()
if [ -n "$test_reader" ]; then
  all_lists+=("$test_lists"/*.list) other=(--test "$test_reader" "$test_corpus" "$test_lists")
  [ -z "$corpus" ] || from+=("$test_corpus")
fi
begin_step "$data/local/prepared" --settings "reader=$reader" ${test_reader:+"test=$test_reader"} \
  --inputs "${all_lists[@]}" "${from[@]}" --outputs "$data"/{train,dev,test}
launch 1 prepare "$reader" "$corpus" "$lists" "$data" "${other[@]}"
finish_step
