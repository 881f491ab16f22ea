#!/usr/bin/env bash
# The residency probe and near reads against Nsight Compute's DRAM counter, and the L2 plateau against its L1 counter.
# Usage: MEMLENS=build/memlens counters.sh build/tests/library/counters
program=$(realpath "$1")
MEMLENS=$(realpath "$MEMLENS")
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"
need_gpu
command -v ncu >/dev/null || skip "Nsight Compute (ncu) is not installed"

# profile METRICS COMMAND...: each metric's value for each launch of the bandwidth kernel, a line each.
profile() {
    if ! ncu --cache-control none --clock-control none --kernel-name 'regex:in_global|pass_by_side' --csv --print-units base \
        --log-file log --metrics "$@" >out 2>err; then
        ! grep -Eq 'ERR_NVGPUCTRPERM|Failed to (initialize|prepare)|not supported' log || skip "counters are not allowed"
        fail "ncu failed: $(cat log)"
    fi
    awk -F '","' '/^"[0-9]+"/ { gsub(/[",]/, "", $NF); print $NF }' log >values
}

"$program" >/dev/null || { [ $? = 77 ] && exit 77; } || fail "the probe failed"
profile dram__bytes_read.sum "$program"
expect_equal "$(wc -l <values)" 8
awk 'NR % 2 == 0' values | paste out - | awk '{
    counted = 1 - $4 / $1
    printf "%6.2f MiB: probe %.3f +- %.3f, counter %.3f\n", $1 / 2^20, $2, $3, counted
    if ($2 - counted > 0.02 || counted - $2 > 0.02) wrong = 1
} END { exit wrong }' || fail "the probe is more than 0.02 from the counter"

profile l1tex__t_sector_hit_rate.pct --launch-count 2 "$MEMLENS" run --in-process \
    --case bandwidth/read/agent=gpu/memory=device/hint=none/size=0.32L2/l1=bypass
awk '{ print "L1 hits on the L2 plateau: " $1 "%" } $1 >= 1 { wrong = 1 } END { exit wrong || NR != 2 }' values ||
    fail "L1 serves the L2 plateau"

# Both kernels make the same number of passes. The first launch of each fills L2.
read=bandwidth/read/agent=gpu/memory=device/hint=none/size=0.9L2/l1=bypass
"$MEMLENS" run --case "$read/side=near" -o sides.csv >out 2>err || true
! grep -q "side=near,.*,skip," sides.csv || exit 0
for side in '' /side=near; do
    profile dram__bytes_read.sum --launch-skip 2 --launch-count 1 "$MEMLENS" run --in-process --case "$read$side"
    cat values >>from_dram
done
paste -s from_dram | awk '{ print "Bytes from DRAM at 0.9 of L2: ordinary " $1 ", near " $2; exit NF != 2 || $2 > 0.01 * $1 }' ||
    fail "near reads reach DRAM"
