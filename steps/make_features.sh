#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--features-config conf/features.conf] <data> <durations> <frames> <out>
Writes a matrix of word features for each utterance to <out>/feats.scp. <frames> need not exist."
. utils/step.sh
features_config=conf/features.conf
. utils/parse_options.sh
expect_arguments $# 4
data=$1 durations=$2 frames=$3

[ -d "$frames" ] || frames=
begin_step "$4" --inputs "$data" "$durations" "$features_config" ${frames:+"$frames"}
split_by_meeting "$data"
launch "$nj" make-features --config "$features_config" ${frames:+--frames "$frames/frames.scp"} \
  "$dir/split/JOB" "$durations/durations.json" "$dir/feats.JOB.scp"
prosodic merge-archives "$dir/feats.scp" "$dir"/feats.*.scp
finish_step
