#!/usr/bin/env bash
# Usage: shared_gpu.sh FAULTY. Another run makes this one wait; any other process on the GPU flags its rows.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
need_gpu
cell=(--case bandwidth/read/agent=gpu/memory=device/hint=none/size=4L2)
mkdir locks other-locks

expect_exit 0 memlens run "${cell[@]}"
! grep -q shared-gpu out || skip "the GPU is in use already"
grep -q ',fact/throttle_reasons,.*,pass,$' out || skip "NVML does not answer"
grep -Eq ',fact/(mig|mps),.*,yes,' out && skip "NVML cannot tell processes apart under MIG or MPS"

MEMLENS_LOCK_DIR=locks "$1" run --case stream/holds-a-context >/dev/null 2>&1 &
holder=$!
for _ in {1..600}; do [ -e hanging ] || sleep 0.05; done

MEMLENS_LOCK_DIR=other-locks expect_exit 0 memlens run "${cell[@]}"
expect_match out ',bandwidth,GB/s,.*shared-gpu,pass,$'

MEMLENS_LOCK_DIR=locks "$MEMLENS" run "${cell[@]}" >out 2>err &
for _ in {1..600}; do grep -q waiting err || sleep 0.05; done
expect_match err 'waiting for another run that is using this GPU'
kill $holder
wait $!
expect_match out ',bandwidth,GB/s,.*,pass,$'
expect_no_match out shared-gpu
