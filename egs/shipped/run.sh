#!/usr/bin/env bash
set -euo pipefail
help_message="Usage: $0 [--work DIR] [--nj N] [--cmd CMD]
Rebuilds the large tagger and the shipped one in <work>/{large,small}. Run it from the recipe directory.
The corpora come from \$PROSODIC_CORPORA, or are downloaded. Switchboard's licence keeps it out."
work=$PWD/egs/shipped/exp nj=2
. ./cmd.sh
. utils/parse_options.sh

utils/setup_env.sh train
run() { ./run.sh --recipe "$1" --work "$work/$1" --nj "$nj" --cmd "$cmd" "${@:2}"; }
run icsi --stop-stage 1
run ami --stop-stage 1
run earnings --stop-stage 1
run librispeech --stop-stage 3 --recognise false

# sources ICSI AMI EARNINGS VENDOR LIBRISPEECH: each corpus's share of the training words.
sources() {
  sources=(--train acts "$1" "$work/icsi/data/train_ref" --train written "$2" "$work/ami/data/train_ref")
  sources+=(--train written "$3" "$work/earnings/data/train_ref" --dev acts "$work/icsi/data/dev_ref")
  for vendor in amazon google speechmatics; do
    sources+=(--train written "$4" "$work/earnings/data/train_asr-$vendor")
    sources+=(--dev written "$work/earnings/data/dev_asr-$vendor")
  done
  sources+=(--train written "$5" "$work/librispeech/data/train_ref")
}

sources 2.1 0.75 1.3 0.12 0.05
steps/train_tagger.sh --cmd "$cmd" --tagger-config conf/tagger/large.conf "$work/large" "${sources[@]}"

sources 1.8 1.7 2.4 0.2 0.06
steps/train_tagger.sh --cmd "$cmd" --tagger-config conf/tagger/small.conf --teacher "$work/large" "$work/small" \
  "${sources[@]}" --dev written "$work/ami/data/dev_ref" --dev written "$work/librispeech/data/dev_ref" \
  --audio "$work"/librispeech/{data,exp/features}/train_ref "$work"/librispeech/{data,exp/features}/dev_ref

. ./path.sh
prosodic train-topics "$work/topics" --train "$work"/{icsi,ami}/data/train_ref --dev "$work"/{icsi,ami}/data/dev_ref

echo "To ship it, copy $work/small/{*.json,network.onnx} and $work/topics/topics.json to prosodic/tagger/shipped/."
