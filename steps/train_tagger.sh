#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--tagger-config FILE] [--task TASK] [--encoder DIR] [--teacher DIR] <out> <source>...
A source is '--train STYLE SHARE DATA', '--without NAMES DATA', '--dev STYLE DATA'
or '--audio DATA FEATURES DEV-DATA DEV-FEATURES'.
A stopped training goes on from its last checkpoint."
. utils/step.sh
tagger_config=conf/tagger/large.conf
task=
encoder=
teacher=
. utils/parse_options.sh
[ $# -ge 2 ] || expect_arguments $# 2
out=$1
shift

sort_arguments "$@"
begin_step "$out" --inputs "$tagger_config" ${encoder:+"$encoder"} ${teacher:+"$teacher"} "${paths[@]}" \
  --settings "task=$task ${others[*]}"
launch 1 train-tagger "$dir" --config "$tagger_config" ${task:+--task "$task"} \
  ${encoder:+--encoder "$encoder"} ${teacher:+--teacher "$teacher"} "$@"
finish_step
