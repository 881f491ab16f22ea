#!/bin/bash
# In one run, memlens_classify is faster than cudaPointerGetAttributes on device and on malloc pointers.
MEMLENS=$(realpath "${1:-$MEMLENS}")
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

status=0
memlens run --preset quick --filter '^latency/classify/' -o run.csv >out 2>err || status=$?
if [ "$status" = 77 ] && [ "${MEMLENS_REQUIRE_GPU:-}" != 1 ]; then
    skip "no GPU"
fi
expect_equal "$status" 0

# No field of a passing latency row holds a comma.
nanoseconds() {
    awk -F, -v id="latency/classify/$1/agent=cpu/memory=$2/threads=1" '
        NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
        $column["case"] == id && $column["status"] == "pass" { print $column["value"] }' run.csv
}

for memory in device pageable; do
    ours=$(nanoseconds memlens $memory)
    theirs=$(nanoseconds runtime $memory)
    echo "$memory: $ours ns against $theirs ns"
    awk -v ours="$ours" -v theirs="$theirs" 'BEGIN { exit !(0 < ours + 0 && ours + 0 < theirs + 0) }' ||
        fail "memlens_classify is not the faster on $memory memory"
done
