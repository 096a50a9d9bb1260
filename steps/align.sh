#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--alignments PATH] [--align false] <data> <out>
Copies a data directory, adding word and phone times if it has audio but no phones."
. utils/step.sh
alignments=
align=true
. utils/parse_options.sh
expect_arguments $# 2
data=$1

begin_step "$2" --inputs "$data" ${alignments:+"$alignments"} --settings "align=$align"
if [ -n "$alignments" ]; then
  launch 1 align --alignments "$alignments" "$data" "$dir"
elif $align && [ -f "$data/wav.scp" ] && [ ! -f "$data/phones.ctm" ]; then
  split_by_meeting "$data"
  launch "$nj" align "$dir/split/JOB" "$dir/split/JOB.out"
  prosodic merge-data "$dir" "$dir"/split/*.out
  [ ! -f "$data/transfer.json" ] || cp "$data/transfer.json" "$dir"
else
  echo "  nothing to align: there is no audio, or there are phone times already"
  find "$data/" -maxdepth 1 -type f ! -name '.*' -exec cp {} "$dir" \;
fi
finish_step
