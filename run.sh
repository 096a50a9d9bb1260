#!/usr/bin/env bash
set -euo pipefail
shopt -s nullglob
help_message="Usage: $0 [options]
  --recipe NAME       a folder of egs/ (mini)    --task NAME  sentence, disfluency, dialog-act, topic, overlap,
                                                              endpoint, rescore
  --corpus DIR        default \$PROSODIC_CORPORA/NAME, else it is downloaded
  --work DIR          holds data/ and exp/ (egs/NAME)
  --stage N  --stop-stage N  --force true        finished stages are skipped unless forced
  --nj N  --cmd 'utils/queue.pl --mem 2G'        how many jobs, and where they run
  --conf DIR  --lm-order N                       settings of features and models
  --asr-ctm FILE  --asr-name NAME  --recognise true  --whisper MODEL  --nbest DIR  --align false  --alignments PATH
  --train-tagger true  --tagger-config FILE  --gpu N  --tagger default|fast|DIR  --style written|acts
  --seed N  --features FILE  --include NAMES  --exclude NAMES  --test-recipe NAME  --test-corpus DIR
  --folds N  --trust-times true
See docs/recipe.md."

recipe=mini task=sentence corpus='' work='' stage=0 stop_stage=9 force=false nj=2 conf='' lm_order=''
asr_ctm='' asr_name='' recognise=false whisper='' nbest='' align=true alignments='' trust_times=false folds=0
train_tagger=false tagger_config='' tagger='' style=written reader=''
seed=0 gpu=0 features='' include='' exclude='' test_recipe='' test_corpus='' test_reader=''
# shellcheck source=utils/run_options.sh
. "$(dirname "$0")/utils/run_options.sh" # options, then egs/$recipe/settings.sh, the environment and the lock

data=$work/data exp=$work/exp

if at_stage 0 "download and prepare data directories"; then
  if [ -z "$corpus" ] && [ "$stage" -le 0 ]; then
    corpus=$work/corpus
    "local/$recipe.sh" "$corpus"
  fi
  step steps/prepare.sh --test-reader "$test_reader" --test-corpus "$test_corpus" --test-lists "egs/$test_recipe" \
    --align "$align" --alignments "$alignments" --trust-times "$trust_times" "$reader" "$corpus" "egs/$recipe" "$data"
fi

if at_stage 1 "align, recognise, and carry labels over to recognised words"; then
  step steps/make_words.sh --align "$align" --alignments "$alignments" --recognise "$recognise" \
    --whisper "$whisper" --asr-ctm "$asr_ctm" --asr-name "$asr_name" "$data"
fi
sets=()
for file in "$data"/{train,dev,test}_{ref,asr-*}/utt2spk; do sets+=("$(basename "$(dirname "$file")")"); done

if at_stage 2 "pitch and energy frames"; then
  for set in "${sets[@]}"; do
    step steps/make_frames.sh --frames-config "$conf/frames.conf" "$data/$set" "$exp/frames/$set"
  done
fi

if at_stage 3 "features"; then
  step steps/estimate_durations.sh "$data/train_ref" "$exp/durations"
  for set in "${sets[@]}"; do
    step steps/make_features.sh --features-config "$conf/features.conf" \
      --features "$features" --include "$include" --exclude "$exclude" \
      "$data/$set" "$exp/durations" "$exp/frames/$set" "$exp/features/$set"
  done
fi

if at_stage 4 "language models"; then
  step steps/train_lm.sh --order "$lm_order" "$work" "$task"
fi

if at_stage 5 "prosodic trees" && { [ "$stage" -le 7 ] || ! was_skipped 5 "$exp/$task/trees"; }; then
  step steps/train_trees.sh --trees-config "$conf/trees.conf" "$work" "$task"
fi

if at_stage 6 "combination: tune on dev, decode" && ! was_skipped 6 "$exp/$task/hmm"; then
  if [ "$task" = rescore ]; then
    lists=("$work"/corpus/nbes[t] "$data"/local/{prepared,{dev,test}_recognised}/nbes[t])
    [ -z "$nbest" ] || lists=("$nbest")
    [ ${#lists[@]} -gt 0 ] || fail "there are no N-best lists. Give --nbest DIR or --recognise true."
    step steps/rescore.sh --name "${nbest_name:-$asr_name}" "$work" "${lists[@]}"
  else
    step steps/combine.sh --folds "$folds" --trees-config "$conf/trees.conf" --order "$lm_order" "$work" "$task"
  fi
fi

if at_stage 7 "BoosTexter" && ! was_skipped 7 "$exp/$task/boost"; then
  step steps/boost.sh --boost-config "$conf/boost.conf" "$work" "$task"
fi

if at_stage 8 "neural tagger" && ! was_skipped 8 "$exp/$task/tagged"; then
  if $train_tagger && [[ $task =~ ^(sentence|disfluency|dialog-act|endpoint)$ ]]; then
    tagger=$exp/$task/tagger sources=()
    for set in "${sets[@]}"; do
      [[ $set != train_* ]] || sources+=(--train "$style" 0 "$data/$set")
      [[ $set != dev_* ]] || sources+=(--dev "$style" "$data/$set")
    done
    step steps/train_tagger.sh --tagger-config "$tagger_config" --task "$task" --gpu "$gpu" \
      --include "$include" --exclude "$exclude" "$tagger" "${sources[@]}" \
      --audio "$data/train_ref" "$exp/features/train_ref" "$data/dev_ref" "$exp/features/dev_ref"
  fi
  step steps/tag.sh --style "$style" --model "$tagger" "$work" "$task"
fi

if at_stage 9 "score, tables, report"; then
  step steps/score.sh --recipe "$recipe" --corpus-name "$reader${test_reader:+-on-$test_reader}" "$work" "$task"
  cat "$exp/$task/report/tables.txt"
  echo "Report: $exp/$task/report/report.html"
  if [ "$recipe" = mini ] && [ "$task" = sentence ]; then
    printf '\nThe shipped model on your own words:\n$ prosodic segment --model fast egs/example.ctm\n'
    prosodic segment --model fast egs/example.ctm
  fi
fi
