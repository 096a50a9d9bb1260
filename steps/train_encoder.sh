#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--gpu N] [--encoder-config FILE] [--start DIR] <out> <source>...
Fine-tunes a pretrained encoder on words alone. With --start, it goes on from the encoder of a finished model.
A source is '--train STYLE SHARE DATA' or '--without NAMES DATA'.
A stopped training goes on from its last checkpoint."
. utils/step.sh
encoder_config=conf/tagger/encoder.conf
start=
gpu=0
. utils/parse_options.sh
read_training_arguments "$@"
shift

begin_step "$out" --inputs "$encoder_config" ${start:+"$start"} "${paths[@]}" --settings "${others[*]}"
launch 1 train-encoder "$dir" --config "$encoder_config" ${start:+--start "$start"} "$@"
finish_step
