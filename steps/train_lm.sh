#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--order 3] <work> <task>
Trains the task's language model in <work>/exp/<task>/lm."
. utils/step.sh
order=3
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

begin_step "$work/exp/$task/lm" --inputs "$work/data/train_ref" --settings "order=$order" "seed=$seed"
launch 1 train-lm --task "$task" --order "$order" --seed "$seed" "$work" "$dir"
finish_step
