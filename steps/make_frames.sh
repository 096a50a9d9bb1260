#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--frames-config conf/frames.conf] [--kaldi-pitch SCP] <data> <out>
Writes pitch and energy frames to <out>/frames.scp."
. utils/step.sh
frames_config=conf/frames.conf
kaldi_pitch=
. utils/parse_options.sh
expect_arguments $# 2
data=$1

if [ ! -f "$data/wav.scp" ] && [ -z "$kaldi_pitch" ]; then
  [ -n "$check_stage" ] || prosodic step discard "$2"
  nothing_to_do "$data has no audio"
fi
begin_step "$2" --inputs "$data" "$frames_config" ${kaldi_pitch:+"$kaldi_pitch"}
split_by_meeting "$data"
launch "$nj" make-frames --config "$frames_config" ${kaldi_pitch:+--kaldi-pitch "$kaldi_pitch"} \
  "$dir/split/JOB" "$dir/frames.JOB.scp"
prosodic merge-archives "$dir/frames.scp" "$dir"/frames.*.scp
finish_step
