# shellcheck shell=bash
# Source this after setting defaults: `--foo-bar value` then sets foo_bar, and "$@" keeps the positional arguments.
# `--config FILE` is sourced first, so options override it. `--help` prints $help_message.

_option_error() {
  echo "$0: error: $1" >&2
  exit 1
}

_option_words=("$@")
for ((_option_at = 0; _option_at + 1 < $#; _option_at += 2)); do
  [[ ${_option_words[_option_at]} == --?* ]] || break
  [[ ${_option_words[_option_at]} == --config ]] || continue
  _option_file=${_option_words[_option_at + 1]}
  [[ -r $_option_file && ! -d $_option_file ]] || _option_error "cannot read the --config file '$_option_file'."
  [[ $_option_file == */* ]] || _option_file=./$_option_file # or bash would search PATH
  # shellcheck source=/dev/null
  . "$_option_file"
done

while (($#)); do
  case $1 in
    --help | -h)
      printf '%s\n' "${help_message:-No help found.}"
      exit 0
      ;;
    --)
      shift
      break
      ;;
    --*=*) _option_error "write '${1%%=*} ${1#*=}', not '$1'." ;;
    --*) ;;
    *) break ;;
  esac

  _option_name=${1#--}
  _option_name=${_option_name//-/_}
  if ! [[ $_option_name =~ ^[A-Za-z][A-Za-z0-9_]*$ && ($1 == --config || -n ${!_option_name+set}) ]]; then
    _option_error "unknown option $1. See $0 --help."
  fi
  if (($# < 2)) || [[ $2 =~ ^--[A-Za-z][A-Za-z0-9_-]*$ && $1 != *opts ]]; then
    _option_error "option $1 needs a value."
  fi
  if [[ ${!_option_name-} =~ ^(true|false)$ && ! $2 =~ ^(true|false)$ ]]; then
    _option_error "option $1 takes true or false, not '$2'."
  fi
  printf -v "$_option_name" %s "$2"
  shift 2
done

[[ -n ${cmd-unset} ]] || _option_error "--cmd is empty. Give a launcher, such as utils/run.pl."

unset _option_words _option_at _option_file _option_name
unset -f _option_error
