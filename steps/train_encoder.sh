#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--gpu N] [--encoder-config FILE] <out> <source>...
Fine-tunes a pretrained encoder on words alone. A source is '--train STYLE SHARE DATA' or '--without NAMES DATA'.
A stopped training goes on from its last checkpoint."
. utils/step.sh
encoder_config=conf/tagger/encoder.conf
gpu=0
. utils/parse_options.sh
read_training_arguments "$@"
shift

begin_step "$out" --inputs "$encoder_config" "${paths[@]}" --settings "${others[*]}"
launch 1 train-encoder "$dir" --config "$encoder_config" "$@"
finish_step
