#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--max-rounds 4000] <work> <task>
Trains and decodes BoosTexter in <work>/exp/<task>/boost."
. utils/step.sh
max_rounds=4000
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

[ "$task" != rescore ] || nothing_to_do "BoosTexter does not rescore"
find_data "$work"
begin_step "$work/exp/$task/boost" --inputs "${data_inputs[@]}" "$work/exp/$task/trees" --settings "rounds=$max_rounds"
launch "$nj" boost --task "$task" --max-rounds "$max_rounds" --job "JOB/$nj" "$work" "$dir"
cp "$work/exp/durations/durations.json" "$dir"
finish_step
