#!/usr/bin/env bash
# Sets memlens_classify beside cudaPointerGetAttributes, and exits with 1 unless it is the faster on device memory and
# on malloc pointers.
# usage: memlens run --filter ^latency/classify/ | tests/tools/classifier_speed.sh [RESULTS-FILE]
set -euo pipefail

# No field of a passing latency row holds a comma.
awk -F, '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
    $column["status"] == "pass" { nanoseconds[$column["case"]] = $column["value"] }
    END {
        split("device pageable", kinds, " ")
        for (i = 1; i <= 2; i++) {
            rest = "/agent=cpu/memory=" kinds[i] "/threads=1"
            ours = nanoseconds["latency/classify/memlens" rest] + 0
            theirs = nanoseconds["latency/classify/runtime" rest] + 0
            print kinds[i] ": " (ours && theirs ? ours " ns against " theirs " ns" : "not measured")
            if (!(0 < ours && ours < theirs)) slower = 1
        }
        exit slower
    }' "$@"
