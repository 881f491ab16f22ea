#!/usr/bin/env bash
# The roll-out gate as a CTest test: runs memlens and compares the run with a baseline.
# usage: baseline-gate.sh MEMLENS [RUN-OPTION...]
#
# MEMLENS_BASELINE     a results file or a folder of one card's runs, as an absolute path; without it the test skips
# MEMLENS_RUN_OPTIONS  the selection that the baseline was made with, if not the default; split at spaces
# MEMLENS_ACCEPT       an accept file
set -euo pipefail

memlens=${1:?usage: $0 MEMLENS [RUN-OPTION...]}
shift
if [ -z "${MEMLENS_BASELINE:-}" ]; then
    echo "skipped: set MEMLENS_BASELINE to a results file or folder to compare this machine with it"
    exit 77
fi
read -ra options <<<"${MEMLENS_RUN_OPTIONS:-}"
accept=()
[ -z "${MEMLENS_ACCEPT:-}" ] || accept=(--accept "$MEMLENS_ACCEPT")

# Bad input should not cost a run to find.
status=0
"$memlens" fleet "$MEMLENS_BASELINE" "${accept[@]}" >/dev/null || status=$?
if [ "$status" = 2 ]; then
    echo "MEMLENS_BASELINE or MEMLENS_ACCEPT cannot be used; relative paths start from $PWD" >&2
    exit 2
fi

folder=$(mktemp -d -t memlens-gate.XXXXXX)
ran=0
"$memlens" run "${options[@]}" "${accept[@]}" "$@" -o "${folder//%/%%}/new.csv" || ran=$?
if [ ! -s "$folder/new.csv" ]; then
    rm -r "$folder"
    exit $((ran == 2 ? 2 : 3))
fi

# What the run itself found still counts when the comparison has nothing against it.
status=0
"$memlens" compare "$MEMLENS_BASELINE" "$folder/new.csv" "${accept[@]}" || status=$?
[ "$status" != 0 ] || status=$((ran == 77 ? 3 : ran))
if [ "$status" = 0 ]; then
    rm -r "$folder"
else
    echo "the new run is kept in $folder/new.csv"
fi
exit "$status"
