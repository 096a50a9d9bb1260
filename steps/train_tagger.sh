#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--tagger-config FILE] [--task TASK] [--teacher DIR] <out> <source>...
A source is '--train STYLE SHARE DATA', '--dev STYLE DATA' or '--audio DATA FEATURES DEV-DATA DEV-FEATURES'.
A stopped training goes on from its last checkpoint."
. utils/step.sh
tagger_config=conf/tagger/large.conf
task=
teacher=
. utils/parse_options.sh
[ $# -ge 2 ] || expect_arguments $# 2
out=$1
shift

inputs=() settings=("task=$task")
for word in "$@"; do
  [[ $word == */* ]] && inputs+=("$word") || settings+=("${word#--}")
done
begin_step "$out" --inputs "$tagger_config" ${teacher:+"$teacher"} "${inputs[@]}" --settings "${settings[*]}"
launch 1 train-tagger "$dir" --config "$tagger_config" ${task:+--task "$task"} ${teacher:+--teacher "$teacher"} "$@"
finish_step
