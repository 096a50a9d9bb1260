# shellcheck shell=bash disable=SC2034
reader=changelog
