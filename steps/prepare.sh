#!/usr/bin/env bash
help_message="Usage: $0 [options] <reader> <corpus> <lists> <data>
Writes <data>/{train,dev,test}, split by <lists>/*.list. An empty <corpus> only checks the existing output.
With --test-reader, --test-corpus and --test-lists, the test set is that of another corpus.
Times that show the reference's segments are left out, unless stage 1 replaces them or --trust-times is true.
--align and --alignments are those of stage 1."
. utils/step.sh
test_reader='' test_corpus='' test_lists='' align=false alignments='' trust_times=false
. utils/parse_options.sh
expect_arguments $# 4
reader=$1 corpus=$2 lists=$3 data=$4

[ -n "$corpus" ] && from=(--sources "$corpus") || from=(--trust-inputs)
all_lists=("$lists"/{*.list,members.ts[v]}) other=() timing=()
[ "$align" = false ] || timing+=(--aligns)
[ -z "$alignments" ] || timing+=(--imports)
[ "$trust_times" = false ] || timing+=(--trust-times)
if [ -n "$test_reader" ]; then
  all_lists+=("$test_lists"/*.list) other=(--test "$test_reader" "$test_corpus" "$test_lists")
  [ -z "$corpus" ] || from+=("$test_corpus")
fi
begin_step "$data/local/prepared" --settings "reader=$reader" ${test_reader:+"test=$test_reader"} "${timing[@]#--}" \
  --inputs "${all_lists[@]}" "${from[@]}" --outputs "$data"/{train,dev,test}
launch 1 prepare "$reader" "$corpus" "$lists" "$data" "${other[@]}" "${timing[@]}"
finish_step
