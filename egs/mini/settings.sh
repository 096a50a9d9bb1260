# shellcheck shell=bash disable=SC2034
reader=kaldi
style=acts
align=false # the audio is a buzz, not words
max_rounds=300
asr_name=synthetic
