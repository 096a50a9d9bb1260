#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--folds N [--order 3] [--trees-config conf/trees.conf]] <work> <task>
Tunes and decodes the HMM, interpolation and posterior-feature systems in <work>/exp/<task>/hmm.
With --folds, sentences are also cross-validated over the whole corpus."
. utils/step.sh
folds=0 order=3 trees_config=conf/trees.conf
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

find_data "$work"
[ "$task" = sentence ] && [ "$folds" -gt 0 ] || folds=
begin_step "$work/exp/$task/hmm" --inputs "${data_inputs[@]}" "$work/exp/$task"/{lm,trees} ${folds:+"$trees_config"} \
  --settings "seed=$seed" ${folds:+"folds=$folds"}
launch 1 train-stacked --task "$task" --seed "$seed" "$work" "$dir"
launch "$nj" combine --task "$task" --job "JOB/$nj" "$work" "$dir"
[ -z "$folds" ] || launch 1 cross-validate --folds "$folds" --order "$order" --config "$trees_config" --seed "$seed" "$work" "$dir"
cp "$work/exp/durations/durations.json" "$dir"
finish_step
