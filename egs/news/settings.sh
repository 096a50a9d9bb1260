# shellcheck shell=bash disable=SC2034
reader=news
corpus_name=changelog # the bulletins are part of it
