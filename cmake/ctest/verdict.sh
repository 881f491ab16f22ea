#!/usr/bin/env bash
# A command that measures and judges, as a CTest test. Its results are kept unless it passes.
# usage: verdict.sh gate|drivers MEMLENS [OPTION...]
#
# MEMLENS_BASELINE     for the gate, which is `memlens run --baseline`: a results file or a folder of them
# MEMLENS_DRIVERS      for `memlens drivers`: folders with a driver each, between colons
# MEMLENS_RUN_OPTIONS  the selection, if not the default; split at spaces
# MEMLENS_ACCEPT       an accept file
set -euo pipefail

memlens=${2:?usage: $0 gate|drivers MEMLENS [OPTION...]}
if [ "$1" = gate ]; then
    setting=MEMLENS_BASELINE purpose='a results file or folder to compare this machine with it' file=/new.csv
    command=(run --baseline "${MEMLENS_BASELINE:-}")
else
    setting=MEMLENS_DRIVERS purpose='folders of drivers, between colons, to try them on this machine' file=''
    IFS=: read -ra command <<<"drivers:${MEMLENS_DRIVERS:-}"
fi
if [ -z "${!setting:-}" ]; then
    echo "skipped: set $setting to $purpose"
    exit 77
fi
read -ra options <<<"${MEMLENS_RUN_OPTIONS:-}"
[ -z "${MEMLENS_ACCEPT:-}" ] || options+=(--accept "$MEMLENS_ACCEPT")

folder=$(mktemp -d -t "memlens-$1.XXXXXX")
status=0
"$memlens" "${command[@]}" "${options[@]}" "${@:3}" -o "${folder//%/%%}$file" || status=$?
[ "$status" != 2 ] || echo "relative paths in $setting and MEMLENS_ACCEPT start from $PWD" >&2
if [ "$status" != 0 ] && [ -n "$(find "$folder" -type f -size +0)" ]; then
    echo "the new run is kept in $folder$file"
else
    rm -r "$folder"
fi
exit "$status"
