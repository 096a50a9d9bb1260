#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--features-config conf/features.conf]
  [--features FILE] [--include NAMES] [--exclude NAMES] <data> <durations> <frames> <out>
Writes a matrix of word features for each utterance to <out>/feats.scp. <frames> need not exist."
. utils/step.sh
features_config=conf/features.conf
features='' include='' exclude=''
. utils/parse_options.sh
expect_arguments $# 4
data=$1 durations=$2 frames=$3

[ -d "$frames" ] || frames=
own=(${features:+"$features"})
[[ $features != *.scp && $features != *.ark ]] || own=("${features%.*}".{sc[p],ar[k],column[s]})
condition=$(basename "$data")
[[ $condition == *_asr-* ]] && condition=${condition#*_} || condition=ref
begin_step "$4" --inputs "$data" "$durations" "$features_config" ${frames:+"$frames"} "${own[@]}" \
  --settings "include=$include" "exclude=$exclude"
split_by_meeting "$data"
[ -z "$frames" ] || launch 1 estimate-pitch "$data" "$frames/frames.scp" "$dir/pitch.json"
launch "$nj" make-features --config "$features_config" ${frames:+--frames "$frames/frames.scp" --pitch "$dir/pitch.json"} \
  ${features:+--features "$features"} --condition "$condition" "--include=$include" "--exclude=$exclude" \
  "$dir/split/JOB" "$durations/durations.json" "$dir/feats.JOB.scp"
prosodic merge-archives "$dir/feats.scp" "$dir"/feats.*.scp
finish_step
