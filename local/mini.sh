#!/usr/bin/env bash
help_message="Usage: $0 [--seed 0] <folder>
Generates the synthetic corpus."
. utils/step.sh
seed=0
. utils/parse_options.sh
expect_arguments $# 1

begin_step "$1" --settings "seed=$seed"
launch 1 make-mini --seed "$seed" "$dir"
finish_step
