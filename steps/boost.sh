#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--boost-config conf/boost.conf] <work> <task>
Trains and decodes BoosTexter in <work>/exp/<task>/boost."
. utils/step.sh
boost_config=conf/boost.conf
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

[ "$task" != rescore ] || nothing_to_do "BoosTexter does not rescore"
find_data "$work"
begin_step "$work/exp/$task/boost" --inputs "${data_inputs[@]}" "$work/exp/$task/trees" "$boost_config" \
  --settings "seed=$seed"
launch "$nj" boost --task "$task" --seed "$seed" --config "$boost_config" --job "JOB/$nj" "$work" "$dir"
cp "$work/exp/durations/durations.json" "$dir"
finish_step
