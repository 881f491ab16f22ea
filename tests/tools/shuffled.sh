#!/usr/bin/env bash
# Tries the gate on more pairs than a few runs give. The rounds of the folder's runs, which are of one unchanged card, are
# dealt out anew among them. A round stays whole, so cells that were disturbed together still are.
# Usage: shuffled.sh TARGETS FOLDER [DEALS [ROUNDS]]    TARGETS is the program of that name; 50 deals unless given.
# With ROUNDS under 5, each run gets only so many.
set -euo pipefail
rounds=${4:-5} work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/runs" "$work/dealt"
for run in "$2"/*.csv*; do
    name=${run##*/}
    gzip -dcf "$run" >"$work/runs/${name%.gz}"
done

# deal SEED. The files are read twice: to gather the rounds, and to replace them. The judge goes by `samples` alone.
deal() {
    awk -F, -v OFS=, -v seed="$1" -v rounds="$rounds" -v runs="$(find "$work/runs" -type f | wc -l)" '
        BEGIN {
            for (i = 0; i < 100; i++) seed = seed * 16807 % 2147483647
            for (i = 0; i < 5 * runs; i++) {
                seed = seed * 16807 % 2147483647
                j = seed % (i + 1); order[i] = order[j]; order[j] = i
            }
        }
        FNR == 1 { for (i = 1; i <= NF; i++) c[$i] = i; run = files++ % runs; out = FILENAME; sub(/runs\/[^\/]*$/, "dealt/" run ".csv", out) }
        { key = $c["case"] " " $c["metric"]; in_rounds = !/"/ && $c["params"] ~ /rounds=5( |$)/ && split($c["samples"], own, " ") == 5 }
        files <= runs { if (in_rounds) { seen[key]++; for (i = 0; i < 5; i++) round[key, 5 * run + i] = own[i + 1] } next }
        in_rounds && seen[key] == runs {
            sub(/rounds=5/, "rounds=" rounds, $c["params"])
            for (i = 0; i < rounds; i++) $c["samples"] = (i ? $c["samples"] " " : "") round[key, order[5 * run + i]]
        }
        { print >out }' "$work"/runs/* "$work"/runs/*
}

for ((seed = 1; seed <= ${3:-50}; seed++)); do
    deal $seed
    "$1" --no-losses "$work/dealt" || [ $? = 1 ]
done | awk '/ ordered pairs: / { pass += $4; doubt += $6; fail += $10 }
    END { printf "%d ordered pairs: %d pass, %d have no verdict, %d fail\n", pass + doubt + fail, pass, doubt, fail }'
