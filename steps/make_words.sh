#!/usr/bin/env bash
help_message="Usage: $0 [--nj N] [--cmd CMD] [options] <data>
Makes <data>/<split>_ref, and <data>/<split>_asr-<name> for each recogniser, from the output of stage 0.
  --align true|false      --alignments PATH
  --recognise true|false  --whisper MODEL  --asr-ctm FILE  --asr-name NAME"
. utils/step.sh
align=true alignments='' recognise=false whisper='' asr_ctm='' asr_name=''
. utils/parse_options.sh
expect_arguments $# 1
data=$1
common=(--nj "$nj" --cmd "$cmd")
export PROSODIC_FORCE=$force

made=
for split in train dev test; do
  steps/align.sh "${common[@]}" --align "$align" ${alignments:+--alignments "$alignments"} "$data/$split" "$data/${split}_ref"
  reference=$data/${split}_ref
  if [ -n "$asr_ctm" ]; then
    labelled=$data/local/${split}_asr-$asr_name
    steps/transfer_labels.sh "${common[@]}" "$reference" "$asr_ctm" "$labelled"
    steps/align.sh "${common[@]}" --align "$align" "$labelled" "$data/${split}_asr-$asr_name"
    made+=" ${split}_asr-$asr_name "
  elif $recognise && [ -f "$data/$split/wav.scp" ]; then
    name=pocketsphinx
    [ -z "$whisper" ] || name=whisper
    steps/recognise.sh "${common[@]}" --whisper "$whisper" "$data/$split" "$data/local/${split}_recognised"
    steps/transfer_labels.sh "${common[@]}" "$reference" "$data/local/${split}_recognised" "$data/${split}_asr-$name"
    made+=" ${split}_asr-$name "
  fi
  for output in "$data"/local/prepared/asr-*; do
    [[ $made != *" ${split}_${output##*/} "* ]] || continue
    steps/transfer_labels.sh "${common[@]}" "$reference" "$output" "$data/${split}_${output##*/}"
    made+=" ${split}_${output##*/} "
  done
done

[ -z "$check_stage" ] || exit 0
for old in "$data"/{train,dev,test}_asr-*; do
  [[ $made == *" ${old##*/} "* ]] || prosodic step discard "$old"
done
if [ -n "$asr_ctm" ] && [ ! -f "$data/test_asr-$asr_name/utt2spk" ]; then
  echo "$0: error: $asr_ctm names no meeting or utterance of $data/test. Check its first column." >&2
  exit 1
fi
[ -n "$made" ] || echo "$0: no recogniser output, so there is no ASR condition"
