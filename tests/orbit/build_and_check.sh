#!/bin/sh
# usage: build_and_check.sh AETHC MODEL FOLDER COMPILER ARGUMENT...
# The kernels and their caller are built in one command, so that link-time optimisation sees both.
set -eu
aethc=$1 model=$2 folder=$3 compiler=$4
shift 4
"$aethc" "$model" --emit c -o "$folder"
"$compiler" -I "$folder" "$folder/orbit.c" "$@" -o "$folder/sweep"
"$folder/sweep" check
