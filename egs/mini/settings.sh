# shellcheck shell=bash disable=SC2034
reader=kaldi
style=acts
align=false # the audio is a buzz, not words
nbest_name=synthetic
tagger=fast
