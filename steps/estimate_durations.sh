#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] <train-data> <out>
Writes the usual durations of words and phones to <out>/durations.json."
. utils/step.sh
. utils/parse_options.sh
expect_arguments $# 2

begin_step "$2" --inputs "$1"
launch 1 estimate-durations "$1" "$dir/durations.json"
finish_step
