# shellcheck shell=bash disable=SC2034
reader=swbd
style=acts
nbest_name=watson
