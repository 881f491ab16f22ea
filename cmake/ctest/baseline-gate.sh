#!/usr/bin/env bash
# The roll-out gate as a CTest test: `memlens run --baseline`, whose results are kept unless it passes.
# usage: baseline-gate.sh MEMLENS [RUN-OPTION...]
#
# MEMLENS_BASELINE     a results file or a folder of them, as an absolute path; without it the test skips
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
[ -z "${MEMLENS_ACCEPT:-}" ] || options+=(--accept "$MEMLENS_ACCEPT")

folder=$(mktemp -d -t memlens-gate.XXXXXX)
status=0
"$memlens" run "${options[@]}" "$@" --baseline "$MEMLENS_BASELINE" -o "${folder//%/%%}/new.csv" || status=$?
[ "$status" != 2 ] || echo "relative paths in MEMLENS_BASELINE and MEMLENS_ACCEPT start from $PWD" >&2
if [ "$status" != 0 ] && [ -s "$folder/new.csv" ]; then
    echo "the new run is kept in $folder/new.csv"
else
    rm -r "$folder"
fi
exit "$status"
