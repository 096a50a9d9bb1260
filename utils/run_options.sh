# shellcheck shell=bash disable=SC2034,SC2154
# The preamble of run.sh: reads its options, enters the recipe directory, installs, and locks the work directory.

fail() {
  echo "$0: error: $1" >&2
  exit 1
}

read_options() {
  # shellcheck source=utils/parse_options.sh
  . "$root/utils/parse_options.sh"
  [ $# -eq 0 ] || fail "unexpected argument '$1'. See $0 --help."
}

# at_stage N TITLE: whether to enter stage N. Stages before --stage are entered only to check their output.
at_stage() {
  [ "$1" -le "$stop_stage" ] || return 1
  export PROSODIC_CHECK_STAGE=$1 PROSODIC_FORCE=$force
  [ "$1" -ge "$stage" ] || return 0
  PROSODIC_CHECK_STAGE=
  echo "== $(date +%T) stage $1: $2"
}

step() {
  "$1" --nj "$nj" --cmd "$cmd" --seed "$seed" "${@:2}"
}

# was_skipped N FOLDER: whether stage N lies before --stage and was never run. Later stages do without it.
was_skipped() {
  [ "$1" -lt "$stage" ] && [ ! -d "$2" ]
}

root=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=cmd.sh
. "$root/cmd.sh"
read_options "$@"
[ -f "$root/egs/$recipe/settings.sh" ] || fail "there is no recipe '$recipe' in $root/egs."
# shellcheck source=/dev/null
. "$root/egs/$recipe/settings.sh"
read_options "$@" # again, so that options override the recipe's settings

[ -n "$lm_order" ] || lm_order=$([ "$task" = dialog-act ] && echo 2 || echo 3) # the best on dev
for name in stage stop_stage nj lm_order seed gpu folds; do
  [[ ${!name} =~ ^[0-9]+$ ]] || fail "--${name//_/-} takes a whole number, not '${!name}'."
done
[ "$nj" -ge 1 ] || fail "--nj must be at least 1."
[ "$stage" -le "$stop_stage" ] || fail "--stage $stage is past the last stage to run, $stop_stage."
[[ $task =~ ^(sentence|disfluency|dialog-act|topic|overlap|endpoint|rescore)$ ]] || fail "there is no task '$task'. See $0 --help."
[[ $style =~ ^(written|acts)$ ]] || fail "--style is written or acts, not '$style'."
[ -n "$corpus" ] || [ ! -d "${PROSODIC_CORPORA:-/dev/null}/${corpus_name:=$recipe}" ] || corpus=$PROSODIC_CORPORA/$corpus_name
[ -n "$corpus" ] || [ -x "$root/local/$recipe.sh" ] || [ "$stage" -gt 0 ] || fail "the recipe $recipe needs --corpus DIR."
if [ -n "$test_recipe$test_corpus" ]; then
  [ -f "$root/egs/${test_recipe:=template}/settings.sh" ] || fail "there is no recipe '$test_recipe' in $root/egs."
  # shellcheck source=/dev/null
  read -r test_reader test_name < <(corpus_name=$test_recipe && . "$root/egs/$test_recipe/settings.sh" && echo "$reader $corpus_name")
  [ -n "$test_corpus" ] || test_corpus=${PROSODIC_CORPORA:-}/$test_name
  [ -d "$test_corpus" ] || fail "--test-recipe $test_recipe needs --test-corpus DIR."
  : "${work:=$root/egs/$recipe/exp/on-$test_recipe}"
fi

: "${work:=$root/egs/$recipe}" "${conf:=$root/conf}"
[ -n "$tagger_config" ] || [ ! -f "$conf/tagger/$task.conf" ] || tagger_config=$conf/tagger/$task.conf
: "${tagger_config:=$conf/tagger/large.conf}"
for name in work corpus test_corpus features conf asr_ctm nbest alignments tagger tagger_config; do
  [[ $name != tagger || ! $tagger =~ ^(default|fast)$ ]] || continue
  [[ -z ${!name} || ${!name} == /* ]] || printf -v "$name" %s "$PWD/${!name}"
  [[ -z ${!name} || -e ${!name} || $name == work ]] || fail "--${name//_/-}: ${!name} does not exist."
  [[ ${!name} != *JOB* ]] || fail "${!name} holds 'JOB', which launchers replace with the job's number. Rename it."
done
[ -z "$asr_ctm" ] || [ -n "$asr_name" ] || asr_name=$(basename "${asr_ctm%.*}" | tr -c 'A-Za-z0-9\n_-' -)
[[ ${asr_name:=pocketsphinx} =~ ^[A-Za-z0-9_-]+$ ]] || fail "--asr-name may hold only letters, digits, - and _."

[ -z "$whisper" ] || recognise=true
[[ ! -d $whisper || $whisper == /* ]] || whisper=$PWD/$whisper

cd "$root" || exit 1
[ -z "$whisper" ] || utils/setup_env.sh whisper
if $train_tagger; then utils/setup_env.sh train; else utils/setup_env.sh; fi
. ./path.sh
mkdir -p "$work"
exec 9>"$work/.lock"
prosodic step lock "$work" --lock 9
trap 'rm -f "$work/.running"' EXIT
