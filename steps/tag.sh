#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--style written] [--model default|fast|DIR] <work> <task>
Decodes with a neural tagger, by default a shipped one, in <work>/exp/<task>/tagged. Topics use the cohesion model."
. utils/step.sh
style=written
model=
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

[[ ! $task =~ ^(overlap|rescore)$ ]] || nothing_to_do "there is no tagger for $task"
find_data "$work"
[[ ${model:=default} =~ ^(default|fast)$ ]] && shipped=$model || data_inputs+=("$model")
begin_step "$work/exp/$task/tagged" --inputs "${data_inputs[@]}" --settings "style=$style" "model=${shipped:-}" "seed=$seed"
if [ "$task" = topic ]; then
  launch 1 tag-topics --seed "$seed" "$work" "$dir"
else
  launch "$nj" tag --task "$task" --style "$style" --model "$model" --job "JOB/$nj" "$work" "$dir"
fi
finish_step
