#!/usr/bin/env bash
# Measures the time, memory and size of reports: on two reference runs, a simulated year and a simulated fleet.
# Needs GNU time and 1.2 GB of scratch space.
# usage: tools/report_speed.sh BUILD-FOLDER
set -euo pipefail

build=$(cd "${1:?usage: $0 BUILD-FOLDER}" && pwd)
references=("$(dirname "$0")"/../results/h100-*-cuda-13.0.csv)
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

gnuplot --version
"$build/tests/compare/simulate" "$scratch/year" nights=365 step=201 bad=90
"$build/tests/compare/simulate" "$scratch/fleet" cards=1000 hosts=125 slow=5 >/dev/null
measure 'two runs' "${references[@]:0:2}"
measure '365 nights' "$scratch/year"
measure '1,000 cards' "$scratch/fleet"
