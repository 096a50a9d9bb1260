#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] <work> <task>
Tunes and decodes the HMM, interpolation and posterior-feature systems in <work>/exp/<task>/hmm."
. utils/step.sh
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

find_data "$work"
begin_step "$work/exp/$task/hmm" --inputs "${data_inputs[@]}" "$work/exp/$task"/{lm,trees} --settings "seed=$seed"
launch 1 train-stacked --task "$task" --seed "$seed" "$work" "$dir"
launch "$nj" combine --task "$task" --job "JOB/$nj" "$work" "$dir"
cp "$work/exp/durations/durations.json" "$dir"
finish_step
