# shellcheck shell=bash disable=SC2034
reader=librispeech
recognise=true
folds=5
