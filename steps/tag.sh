#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--style written] [--model DIR] <work> <task>
Decodes with a neural tagger, by default the shipped one, in <work>/exp/<task>/tagged. Topics use the cohesion model."
. utils/step.sh
style=written
model=
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

[[ ! $task =~ ^(overlap|rescore)$ ]] || nothing_to_do "there is no tagger for $task"
find_data "$work"
begin_step "$work/exp/$task/tagged" --inputs "${data_inputs[@]}" ${model:+"$model"} --settings "style=$style"
if [ "$task" = topic ]; then
  launch 1 segment-topics "$work" "$dir"
else
  launch "$nj" tag --task "$task" --style "$style" ${model:+--model "$model"} --job "JOB/$nj" "$work" "$dir"
fi
finish_step
