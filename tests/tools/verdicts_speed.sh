#!/usr/bin/env bash
# Measures the time and memory of compare and fleet on simulated runs. Needs GNU time and 2 GB of scratch space.
# usage: tests/tools/verdicts_speed.sh BUILD-FOLDER [CARDS]
set -euo pipefail

build=$(cd "${1:?usage: $0 BUILD-FOLDER [CARDS]}" && pwd)
cards=${2:-1000}
simulate=$build/tests/compare/simulate
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# measure LABEL TIMES ARGUMENT...: the mean time and the most memory of a memlens command, whose output is left in out.
measure() {
    local label=$1 times=$2 start status=0 i
    shift 2
    start=$(date +%s%N)
    for ((i = 0; i < times; i++)); do
        command time -qo usage -f '%M %U %S' "$build/memlens" "$@" >out 2>err || status=$?
    done
    awk -v label="$label" -v ns=$((($(date +%s%N) - start) / times)) -v status=$status \
        '{ printf "%-36s %8.3f s (CPU %.2f s) %6.0f MiB  exit %d\n", label, ns / 1e9, $2 + $3, $1 / 1024, status }' usage
}

# Says whether the hosts with a failing row in out, whose column $1 is `fails`, are the planted ones.
score() {
    awk -F, -v fails="$1" '$fails == "yes" { print $1 }' out | sort -u >named
    echo "  named $(comm -12 planted named | wc -l) of $(wc -l <planted) planted cards and $(comm -13 planted named | wc -l) others"
}

for cells in 1200 12000 120000; do
    "$simulate" old$cells cells=$cells
    "$simulate" new$cells cells=$cells seed=2
    measure "compare, $(($(wc -l <old$cells/node1-1.csv) - 1)) rows a side" $((cells > 12000 ? 3 : 20)) compare old$cells new$cells
done

"$simulate" before cards="$cards"
"$simulate" after cards="$cards" seed=2 slow=5 | sort >planted
echo "$cards cards: $(cat after/*.csv | wc -l) lines, $(du -sm after | cut -f1) MiB"
measure "fleet" 1 fleet after --format csv
score 7
measure "compare of two fleets" 1 compare before after
measure "compare of two fleets, as CSV" 1 compare before after --format csv
score 7
