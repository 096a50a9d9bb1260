#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [--nbest 50] [--whisper MODEL] <data> <out>
Recognises the audio with pocketsphinx: a data directory of words and phones, with N-best lists in <out>/nbest.
Whisper gives the words alone."
. utils/step.sh
nbest=50
whisper=
. utils/parse_options.sh
expect_arguments $# 2
data=$1

# The slowest step depends on the audio alone, so a change to the transcripts does not repeat it.
begin_step "$2" --inputs "$data"/{wav.scp,utt2spk,utt2meeting} --settings "nbest=$nbest" ${whisper:+"whisper=$whisper"}
split_by_meeting "$data"
launch "$nj" recognise --nbest "$nbest" ${whisper:+--whisper "$whisper"} "$dir/split/JOB" "$dir/split/JOB.out"
prosodic merge-data "$dir" "$dir"/split/*.out
finish_step
