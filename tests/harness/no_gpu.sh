#!/usr/bin/env bash
# Usage: no_gpu.sh [FOLDER], where the folder holds a broken libcuda.so.1. No GPU is a skip, and an unusable one is not.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
export CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0
mixed=(--filter ^bandwidth --kernel copy --memory "device,pageable" --size 1MiB --hint none)

expect_exit 0 memlens run "${mixed[@]}"
expect_match out 'agent=cpu.*,pass,$'
expect_match out 'agent=gpu.*,skip,"?no GPU: '
expect_equal "$(count err 'GPU cases skipped .[0-9]+.: no GPU: ')" 1
expect_match err '^[0-9]+ cases in .*; no GPU was measured$'
expect_exit 0 memlens run --filter '^fact/'
expect_match err '; no GPU was measured$'
expect_exit 77 memlens run --preset quick --agent gpu
expect_exit 3 memlens run "${mixed[@]}" --require-gpu
MEMLENS_REQUIRE_GPU=1 expect_exit 3 memlens run "${mixed[@]}"
expect_match err 'a GPU is required|hides every GPU'
expect_exit 3 memlens tune --hot 16MiB
expect_exit 77 memlens run --agent cpu --memory pageable --size 1TiB
expect_match out ",$emulated,skip,this machine is too small for 1099511627776 bytes of pageable memory"
expect_no_match out denied
expect_exit 77 memlens run --agent cpu --memory pageable --node 999
(($#)) || exit 0

export LD_LIBRARY_PATH=$1${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
ulimit -c 0
echo precious >old.csv
BROKEN_INIT=803 expect_exit 3 memlens run "${mixed[@]}" -o old.csv --force
expect_match err 'unusable: cuInit: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH .*supports CUDA 11.8; the runtime is CUDA 1[2-9]\.'
expect_equal "$(<old.csv)" precious
BROKEN_INIT=803 expect_exit 3 memlens info
BROKEN_INIT=803 expect_exit 0 memlens run --agent cpu --memory pageable --size 1MiB
BROKEN_INIT=crash expect_exit 3 memlens run "${mixed[@]}"
expect_match err 'unusable: while starting CUDA, the worker died of signal 6'
BROKEN_INIT=100 expect_exit 0 memlens run "${mixed[@]}"
expect_match err 'skipped .*: no GPU: the CUDA driver finds no device'

# Where there is a driver, hiding the GPU is not enough to pass.
unset MEMLENS_REQUIRE_GPU
BROKEN_INIT=100 expect_exit 3 memlens run "${mixed[@]}"
expect_match err 'unusable: the CUDA driver finds no device, although .*; CUDA_VISIBLE_DEVICES hides every GPU'
unset CUDA_VISIBLE_DEVICES
BROKEN_INIT=100 MEMLENS_REQUIRE_GPU=0 expect_exit 3 memlens run "${mixed[@]}"
BROKEN_INIT=100 expect_exit 0 memlens run --agent cpu --memory pageable --size 1MiB
expect_match err '; no GPU was measured$'
