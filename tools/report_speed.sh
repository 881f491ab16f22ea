#!/usr/bin/env bash
# Measures the time of a report, five times over.
# usage: tools/report_speed.sh BUILD-FOLDER RESULTS-FILE...
set -euo pipefail
program=${1:?usage: $0 BUILD-FOLDER RESULTS-FILE...}/memlens
shift
page=$(mktemp)
trap 'rm -f "$page"' EXIT

gnuplot --version
TIMEFORMAT='%R s (CPU: %U s user, %S s system)'
for _ in 1 2 3 4 5; do
    time "$program" report "$@" -o "$page"
done
echo "$(cat "$@" | wc -l) lines gave $(grep -c '<svg' "$page") figures in $(($(wc -c <"$page") / 1024)) KiB"
