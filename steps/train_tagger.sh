#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--gpu N] [--tagger-config FILE] [--task TASK] [--encoder DIR] [--teacher DIR] <out> <source>...
A source is '--train STYLE SHARE DATA', '--without NAMES DATA', '--dev STYLE DATA'
or '--audio DATA FEATURES DEV-DATA DEV-FEATURES'.
A stopped training goes on from its last checkpoint."
. utils/step.sh
tagger_config=conf/tagger/large.conf
task=
encoder=
teacher=
include='' exclude=''
gpu=0
. utils/parse_options.sh
read_training_arguments "$@"
shift

begin_step "$out" --inputs "$tagger_config" ${encoder:+"$encoder"} ${teacher:+"$teacher"} "${paths[@]}" \
  --settings "task=$task ${others[*]}" "seed=$seed" "include=$include" "exclude=$exclude"
launch 1 train-tagger "$dir" --config "$tagger_config" ${task:+--task "$task"} \
  --seed "$seed" "--include=$include" "--exclude=$exclude" \
  ${encoder:+--encoder "$encoder"} ${teacher:+--teacher "$teacher"} "$@"
finish_step
