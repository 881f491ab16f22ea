#!/usr/bin/env bash
# One group of the suite as a CTest test. Its rows are left in suite-GROUP.csv, in the current folder.
# usage: run-group.sh GROUP PRESET, with the variables that suite.cmake sets
set -euo pipefail

group=$1
selection=(--preset "$2" --filter "^$group/")
read -ra memlens <<<"${MEMLENS_EMULATOR:-}"
memlens+=("$MEMLENS")

# An empty group is a fault in any build but a host-only one.
status=0
[ "$MEMLENS_HOST_ONLY" = OFF ] || "${memlens[@]}" list "${selection[@]}" >/dev/null 2>&1 || status=$?
if [ "$status" = 2 ]; then
    "${memlens[@]}" info >/dev/null # fails where a GPU is there, or is required
    echo "skipped: a build without CUDA has no $group cases"
    exit 77
fi
accept=()
[ -z "${MEMLENS_ACCEPT:-}" ] || accept=(--accept "$MEMLENS_ACCEPT")
exec "${memlens[@]}" run "${selection[@]}" "${accept[@]}" --force -o "suite-$group.csv" --cdash -
