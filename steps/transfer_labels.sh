#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--time-limit 1.0] <reference-data> <recognised-data-or-ctm> <out>
Labels the recognised words of the reference's meetings."
. utils/step.sh
time_limit=1.0
. utils/parse_options.sh
expect_arguments $# 3

begin_step "$3" --inputs "$1" "$2" --settings "time_limit=$time_limit"
launch 1 transfer-labels --time-limit "$time_limit" "$1" "$2" "$dir"
finish_step
