#!/usr/bin/env bash
# Tries the installed driver against a copy of itself, so that whatever is found is a false alarm. See docs/trials.md.
# usage: trials.sh MEMLENS FOLDER COUNT [OPTION...]
#
#   trials.sh build/memlens copies 10 --preset quick --filter '^(transfer|migration|allocation|latency/classify)/'
#
# To plant a loss in the copy, preload build/tests/driver/libfaulty_driver.so, and set MEMLENS_SLOWDOWN=1.05 and
# MEMLENS_TRIED_FAULT. The manual's figures are for these faults and filters:
#
#   slow-wait        ^transfer/(memcpy|2d|3d)/from=(pinned/to=device|device/to=pinned)/
#   slow-allocation  ^allocation/((allocate|free)/memory=(device|pool|vmm|managed)/|stream|launch|set-aside)
set -euo pipefail

memlens=${1:?usage: $0 MEMLENS FOLDER COUNT [OPTION...]} folder=$2
copy=$(mktemp -d)
trap 'rm -r "$copy"' EXIT
library=$("$memlens" info | sed -n 's/^driver_library *//p')
cp "$library" "${library%/*}/libnvidia-ptxjitcompiler.so.${library##*.so.}" "$copy"

mkdir -p "$folder"
for trial in $(seq "$3"); do
    SECONDS=0 status=0
    "$memlens" drivers "$copy" "${@:4}" -o "$folder/$trial" >"$folder/$trial.txt" 2>"$folder/$trial.log" || status=$?
    echo "trial $trial: exit $status in $SECONDS s"
    grep -E ' (breaks|slows|speeds up|in doubt) ' "$folder/$trial.txt" || true
done
