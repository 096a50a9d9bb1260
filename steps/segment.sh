#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] <inputs> <out> [option of prosodic segment]...
Segments every transcript or recording below the folder <inputs> into the folder <out>, a file for each recording."
. utils/step.sh
. utils/parse_options.sh
[ $# -ge 2 ] || expect_arguments $# 2
inputs=$1 dir=$2
shift 2

mkdir -p "$dir/log"
rm -f "$dir"/log/segment.*.log
launch "$nj" segment "$inputs" --output "$dir/" --share "JOB/$nj" "$@"
