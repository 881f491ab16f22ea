#!/usr/bin/env bash
# Measures the time and memory of compare and fleet on copies of two real runs. Needs GNU time, and 4 MB of scratch
# space for each card.
# usage: tests/tools/verdicts_speed.sh PROGRAM [CARDS]
set -euo pipefail

program=$(realpath "${1:?usage: $0 PROGRAM [CARDS]}")
cards=${2:-1000}
runs=$(cd "$(dirname "$0")/../compare/runs/h200" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# measure LABEL ARGUMENT...
measure() {
    command time -qo usage -f '%U %S %M %x' "$program" "${@:2}" >/dev/null 2>&1 || true
    awk -v label="$1" '{ printf "%-44s %7.2f s of CPU %6.0f MiB  exit %d\n", label, $1 + $2, $3 / 1024, $4 }' usage
}

# copies FILE FOLDER own|same: whether each is another card's, or a repeat.
copies() {
    mkdir "$2"
    for ((card = 1; card <= cards; card++)); do
        awk -F, -v OFS=, -v card=$card -v own="$3" \
            'NR > 1 { $2 = $2 card; if (own == "own") { $3 = "node" card; $6 = $6 card } } { print }' "$1" >"$2/$card.csv"
    done
}

gzip -dc "$runs/1.csv.gz" >old.csv
gzip -dc "$runs/2.csv.gz" >new.csv
measure "compare, $(($(wc -l <old.csv) - 1)) rows a side" compare old.csv new.csv
copies new.csv repeats same
measure "compare, one run against $cards repeats" compare old.csv repeats
rm -r repeats
copies old.csv before own
copies new.csv after own
measure "fleet, $cards cards" fleet after
measure "compare of two such fleets" compare before after
