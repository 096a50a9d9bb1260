# shellcheck shell=bash disable=SC2034
# What every script in steps/ shares. Steps are run from the recipe directory, as in Kaldi.
set -euo pipefail
shopt -s nullglob
. ./path.sh
. ./cmd.sh
nj=2
seed=0
force=${PROSODIC_FORCE:-false}
check_stage=${PROSODIC_CHECK_STAGE:-} # set for the stages before run.sh's --stage: check the output, change nothing
step_command=$0
for word in "$@"; do
  [[ $word && $word != *\ * ]] && step_command+=" $word" || step_command+=" '$word'"
done

expect_arguments() {
  if [ "$1" -ne "$2" ]; then
    echo "${help_message:?}" >&2
    exit 1
  fi
}

nothing_to_do() {
  [ -n "$check_stage" ] || echo "$0: nothing to do: $1"
  exit 0
}

# begin_step FOLDER [--inputs ...] [--settings ...]: sets $dir and clears it, or ends the script if it is current.
begin_step() {
  dir=$1
  shift
  local status=0 mode=(--lock 8)
  [ -z "$check_stage" ] || mode+=(--check-stage "$check_stage")
  [ "$force" = false ] || mode+=(--force)
  mkdir -p "$(dirname "$dir")"
  exec 8>"$(dirname "$dir")/.$(basename "$dir").lock"
  prosodic step begin "$dir" "${mode[@]}" "$@" || status=$?
  if [ "$status" -eq 3 ]; then
    [ -n "$check_stage" ] || echo "$0: $dir is up to date"
    exit 0
  fi
  [ "$status" -eq 0 ] || exit 1
  echo "$step_command"
}

finish_step() {
  prosodic step finish "$dir"
}

# split_by_meeting DATA: writes $dir/split/1 to $dir/split/$nj, lowering $nj if there are few meetings.
split_by_meeting() {
  nj=$(prosodic split-data "$1" "$dir/split" "$nj")
}

# launch JOBS TOOL ARGUMENT...: runs `prosodic TOOL` under $cmd, then shows what the jobs had to say.
launch() {
  local jobs=$1 tool=$2 word words=()
  shift
  for word in env "PROSODIC_RECORD_CODE=$dir/log" prosodic "$@"; do
    # Launchers hand their arguments to bash. $'...' with no space in it survives all of them.
    if [[ $word == *[^[:alnum:]/._=+-]* ]]; then
      word=${word//\\/\\x5c} word=${word//\'/\\x27} word=${word//\"/\\x22} word="\$'${word// /\\x20}'"
    fi
    words+=("$word")
  done
  # shellcheck disable=SC2086,SC2154 # $cmd is a launcher with its options
  $cmd "JOB=1:$jobs" "$dir/log/$tool.JOB.log" "${words[@]}"
  sed '/^#/d; /^env /d; s/^/  /' "$dir/log/$tool".*.log | awk '!seen[$0]++'
}

# read_training_arguments OUT WORD...: sets $out, $paths to the words that hold a slash, and $others to the rest.
# It also makes $cmd ask for $gpu GPUs.
read_training_arguments() {
  local word
  [ $# -ge 2 ] || expect_arguments $# 2
  [ "${gpu:?}" = 0 ] || cmd+=" --gpu $gpu"
  out=$1 paths=() others=()
  for word in "${@:2}"; do
    [[ $word == */* ]] && paths+=("$word") || others+=("${word#--}")
  done
}

# find_data WORK: sets $data_inputs to every data directory of stage 1, with its features.
find_data() {
  local file
  data_inputs=()
  for file in "$1"/data/{train,dev,test}_{ref,asr-*}/utt2spk; do
    data_inputs+=("$(dirname "$file")" "$1/exp/features/$(basename "$(dirname "$file")")")
  done
}
