#!/usr/bin/env bash
help_message="Usage: $0 [--cmd CMD] [--recipe NAME] [--corpus-name NAME] <work> <task>
Writes <work>/exp/<task>/results.json, and the tables and HTML report in <work>/exp/<task>/report.
A paper's figures are printed only if --corpus-name is that paper's corpus: icsi or swbd."
. utils/step.sh
recipe='' corpus_name=''
. utils/parse_options.sh
expect_arguments $# 2
work=$1 task=$2

find_data "$work"
systems=("$work/exp/$task"/{hm[m],boos[t],tagge[d],outsid[e]}) # those that exist
if [ ${#systems[@]} -eq 0 ]; then
  echo "$0: error: there is no system to score. Run stage 6, 7 or 8." >&2
  exit 1
fi
begin_step "$work/exp/$task/report" --inputs "${data_inputs[@]}" "${systems[@]}" --settings "recipe=$recipe" "corpus=$corpus_name" \
  --outputs "$work/exp/$task/results.json"
launch 1 report --task "$task" --recipe "$recipe" --corpus-name "$corpus_name" "$work" "$dir" "${systems[@]}"
finish_step
