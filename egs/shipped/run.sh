#!/usr/bin/env bash
set -euo pipefail
help_message="Usage: $0 [--work DIR] [--nj N] [--cmd CMD] [--stage N] [--stop-stage N]
Rebuilds the shipped models in <work>/{default,fast,live}. Run it from the recipe directory.
  0 data   1 encoder   2 default   3 fast   4 live   5 the small fitted parts, and topics
The corpora come from \$PROSODIC_CORPORA, or are downloaded. The licences of Switchboard and IWSLT keep them out."
work=$PWD/egs/shipped/exp nj=2 stage=0 stop_stage=5
. ./cmd.sh
. utils/parse_options.sh
utils/setup_env.sh train
. ./path.sh

at() { [ "$stage" -le "$1" ] && [ "$1" -le "$stop_stage" ]; }
prepare() { ./run.sh --recipe "$1" --work "$work/$1" --nj "$nj" --cmd "$cmd" --recognise false --stop-stage "$2"; }
data() { echo "$work/${1%/*}/data/${1#*/}"; }

# mix CORPUS=SHARE...: sets $sources. ICSI's sentences are dialog acts. AMI's transcribers wrote few commas.
# `vendors` is three recognisers' output for the earnings calls.
mix() {
  local pair corpus vendor
  sources=()
  for pair in "$@"; do
    corpus=${pair%=*}
    if [ "$corpus" = vendors ]; then
      for vendor in amazon google speechmatics; do
        sources+=(--train written "${pair#*=}" "$(data "earnings/train_asr-$vendor")")
      done
    else
      sources+=(--train "$([ "$corpus" = icsi ] && echo acts || echo written)" "${pair#*=}" "$(data "$corpus/train_ref")")
    fi
    [ "$corpus" != ami ] || sources+=(--without comma "$(data ami/train_ref)")
  done
}

timed_dev=(--dev acts "$(data icsi/dev_ref)")
for set in earnings/dev_asr-{amazon,speechmatics} librispeech/dev_ref; do timed_dev+=(--dev written "$(data "$set")"); done
dev=("${timed_dev[@]}")
for corpus in changelog interviews speeches news; do dev+=(--dev written "$(data "$corpus/dev_ref")"); done
dev+=(--dev written "$(data queen/dev_ref)")

train() { steps/train_tagger.sh --cmd "$cmd" --tagger-config "conf/tagger/$1.conf" "${@:2}"; }
fit_audio() {
  prosodic fit-audio "$work/$1" "$2" --train "$work/$3"/{data,exp/features}/train_ref --dev "$work/$3"/{data,exp/features}/dev_ref
}

if at 0; then
  for corpus in changelog news interviews speeches earnings ami icsi; do prepare "$corpus" 1; done
  for corpus in librispeech queen; do prepare "$corpus" 3; done
fi

if at 1; then
  mix changelog=1.75 news=0.22 interviews=0.65 speeches=0.85 earnings=0.85 vendors=0.07 ami=0.42 icsi=1.0 \
    librispeech=0.025 queen=0.03
  steps/train_encoder.sh --cmd "$cmd" "$work/encoder" "${sources[@]}"
fi

if at 2; then
  mix changelog=0.25 news=0.08 interviews=0.12 speeches=0.12 earnings=0.55 vendors=0.14 ami=0.1 icsi=0.53 \
    librispeech=0.05 queen=0.015
  train default --encoder "$work/encoder" "$work/trained/default" "${sources[@]}" "${dev[@]}"
fi

if at 3; then
  mix changelog=20 news=0.5 interviews=4 speeches=5 earnings=4.5 vendors=0.4 ami=1.6 icsi=3.2 librispeech=0.15 queen=0.06
  train fast --teacher "$work/trained/default" "$work/trained/fast" "${sources[@]}" "${dev[@]}"
fi

if at 4; then
  mix changelog=9 interviews=1.7 speeches=1.6 earnings=2.3 vendors=0.17 ami=1.5 icsi=2.1 librispeech=0.07 queen=0.03
  train endpoint "$work/trained/live" "${sources[@]}" "${timed_dev[@]}"
fi

if at 5; then
  for corpus in consultations earnings changelog interviews speeches; do
    [ -d "${PROSODIC_CORPORA:-/dev/null}/$corpus" ] || "local/$corpus.sh" "$work/$corpus/corpus"
  done
  egs/shipped/list_pairs.sh "$work" >"$work/pairs"
  for model in default fast live; do # the fits change a model in place, and a changed output would be trained again
    mkdir -p "$work/$model"
    cp "$work/trained/$model"/*.{json,onnx} "$work/$model"
  done
  prosodic fit-partner "$work/default" "$work/fast" "${dev[@]}" # first, since the other fits build on its logits
  for model in default fast; do
    fit_audio "$model" sentence librispeech
    fit_audio "$model" ending queen
    prosodic fit-marks "$work/$model" "$work/pairs"
  done
  fit_audio live finished-100 librispeech
  prosodic fit-endpoint "$work/default" "$work/live" "${timed_dev[@]}"
  prosodic train-topics "$work/topics" --train "$work"/{icsi,ami}/data/train_ref --dev "$work"/{icsi,ami}/data/dev_ref
  echo "To ship them, copy $work/{default,fast,live} and $work/topics/topics.json to prosodic/tagger/shipped/."
fi
