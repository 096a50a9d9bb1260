#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--name RECOGNISER] <work> <nbest>...
Rescores the N-best lists of dev and test in <work>/exp/rescore/hmm."
. utils/step.sh
name=nbest
. utils/parse_options.sh
[ $# -ge 2 ] || expect_arguments $# 2
work=$1
shift

find_data "$work"
begin_step "$work/exp/rescore/hmm" --inputs "${data_inputs[@]}" "$work"/exp/rescore/{lm,trees} "$@" --settings "name=$name" "seed=$seed"
launch 1 rescore --name "$name" --seed "$seed" "${@/#/--nbest=}" "$work" "$dir"
finish_step
