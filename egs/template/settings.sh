# shellcheck shell=bash disable=SC2034
# Copy this folder to egs/<name>, then: ./run.sh --recipe <name> --corpus DIR. See docs/own-corpus.md.
# Any option of run.sh can be set here. dev.list and test.list beside this file name the held-out recordings.

reader=own      # a manifest.jsonl of audio files, or Kaldi data directories
style=written   # or acts, if every dialog act is a sentence
recognise=false # true adds an ASR condition from the audio
# corpus=/data/calls
