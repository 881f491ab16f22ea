#!/usr/bin/env bash
# Measures the time, memory and size of reports on two runs, a year and a fleet, all made up from one default run.
# Needs GNU time and 2 GB of scratch space.
# usage: tests/tools/report_speed.sh BUILD-FOLDER [RUN.csv]
set -euo pipefail

build=$(cd "${1:?usage: $0 BUILD-FOLDER [RUN.csv]}" && pwd)
root=$(dirname "$0")/../..
references=("$root"/results/h100-*.csv)
run=${2:-${references[0]}}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure LABEL INPUT...: the median of five times, and the most memory of that one.
measure() {
    local _
    for _ in 1 2 3 4 5; do
        command time -f '%e %M' "$build/memlens" report "${@:2}" -o "$scratch/page.html" 2>&1
    done | sort -n | awk -v label="$1" 'NR == 3 { printf "%-12s %6.2f s %5d MiB", label, $1, $2 / 1024 }'
    echo ", a page of $(($(wc -c <"$scratch/page.html") / 1000)) kB"
}

# copies FOLDER [-v SETTING=VALUE...]
copies() {
    mkdir "$scratch/$1"
    awk -v folder="$scratch/$1" -v cases='^bandwidth/.*gpu/memory=device/' -v loss=0.05 "${@:2}" \
        -f "$root/tests/report/copies.awk" "$run"
}

gnuplot --version
echo "$(($(wc -l <"$run") - 1)) rows a run"
copies two -v nights=2
copies year -v nights=365 -v step=201
copies fleet -v cards=1000 -v slow=200
measure 'two runs' "$scratch"/two/*
measure '365 nights' "$scratch/year"
measure '1,000 cards' "$scratch/fleet"
