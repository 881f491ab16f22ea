#!/usr/bin/env bash
# Runs of one card whose buffers lie on different pages, as they may under another driver, for `targets`.
# Before each run an idle process takes some device memory. The flag that this earns would excuse any loss, so it is
# removed: use a GPU that nothing else is using.
# Usage: layouts.sh BUILD FOLDER 'MIB...' [OPTION...]    one run for each amount; the options are those of `memlens run`
set -euo pipefail
build=$1 folder=$2 holder=''
read -ra amounts <<<"$3"
trap '[ -z "$holder" ] || kill "$holder"' EXIT

mkdir -p "$folder"
for amount in "${amounts[@]}"; do
    exec {answer}< <(exec "$build/tests/tools/occupy" "$amount")
    read -r -u "$answer" _
    holder=$!
    "$build/memlens" run "${@:4}" | sed 's/shared-gpu//' >"$folder/after-${amount}MiB.csv"
    kill "$holder"
    wait "$holder" || true
    holder=''
done
