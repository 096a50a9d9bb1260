# shellcheck shell=bash disable=SC2034
# Copy this folder to egs/<name>, then: ./run.sh --recipe <name> --corpus DIR
# Any option of run.sh can be set here. dev.list and test.list beside this file name the held-out recordings.

# kaldi: data directories whose `text` is punctuated, with words.ctm or wav.scp for times.
# librispeech: a manifest.jsonl of audio files with punctuated text.
reader=kaldi
style=written   # or acts, if every dialog act is a sentence
recognise=false # true adds an ASR condition from the audio
