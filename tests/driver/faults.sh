#!/usr/bin/env bash
# Usage: faults.sh [WRAPPER|simulated [REGEX]]. Under the faulty driver, over a real GPU or the simulated node, each fault
# of faults.txt that matches is caught by its cases, which pass without a fault. With no argument, the table is only held
# to the code and the README.
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/script.sh
source "$here/../script.sh"

grep '^[^#]' "$here/faults.txt" >table
if (($# == 0)); then
    cut -d' ' -f1 table | sort -u >names
    expect_equal "$(grep -ohP '(fault|SLOWED|leaks|rarely_short)\("\K[^"]+' "$here"/*.c | sort -u)" "$(<names)"
    expect_match "$source_root/README.md" "all $(wc -l <names) faults"
    memlens list >listed
    while read -r _ cases _; do expect_match listed "^$cases"; done <table
    exit
fi

wrapper=$1 runs=0 gpus=1
if [[ $wrapper == simulated ]]; then
    on_simulated_node
    under() { simulated "seed=$((++runs)) gpus=$gpus context-mib=512 fault=$1" run --filter "^($2)" "${@:3}"; }
else
    need_gpu
    under() { MEMLENS_FAULT=$1 LD_PRELOAD=$wrapper memlens run --filter "^($2)" "${@:3}"; }
fi
grep -E "${2:-.}" table >chosen

all=$(awk '{ print $2 }' chosen | sort -u | paste -sd'|')
expect_exit 0 under none "$all" -o honest.csv
expect_exit 0 under none "$all" -o again.csv
missed=()
memlens compare honest.csv again.csv >out || { cat out; missed+=(none); }

while read -r name cases mark; do
    by=run status=0 wanted=1 gpus=1 doubt=
    [[ $mark != doubt ]] || wanted=3 doubt=yes
    [[ $mark != two-gpus ]] || gpus=2
    if [[ $mark == two-gpus && $wrapper != simulated ]] && grep -Eq ",$cases,.*,skip," honest.csv; then
        echo "$name: not tried, because $cases skips here"
        continue
    fi
    under "$name" "$cases" -o "$name.csv" --force >out 2>&1 || status=$?
    if ((status == 0 || status == 77)); then
        by=compare status=0
        memlens compare honest.csv "$name.csv" >out 2>&1 || status=$?
    fi
    if ((status == wanted)) && grep -Eq "${cases%\$}" out; then
        echo "$name: caught by $by${doubt:+, as a doubt}"
    else
        echo "$name: $by exits with $status"
        cat out
        missed+=("$name")
    fi
done <chosen
: >out
((${#missed[@]} == 0)) || fail "wrong verdicts: ${missed[*]}"
