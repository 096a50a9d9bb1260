#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--trees-config conf/trees.conf] <work> <task>
Chooses features and grows trees in <work>/exp/<task>/trees."
. utils/step.sh
trees_config=conf/trees.conf
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

find_data "$work"
begin_step "$work/exp/$task/trees" --inputs "${data_inputs[@]}" "$work/exp/$task/lm/priors.json" "$trees_config" \
  --settings "seed=$seed"
launch 1 train-trees --task "$task" --seed "$seed" --config "$trees_config" "$work" "$dir"
finish_step
