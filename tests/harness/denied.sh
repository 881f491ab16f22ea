#!/usr/bin/env bash
# A case that this machine could run, and that is refused its memory, leaves the run without a verdict.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
export CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0
cells=(run --agent cpu --memory pageable --kernel read --hint none --threads 1)
limited() (ulimit -v 400000 && memlens "${cells[@]}" "$@")
limited --size 64KiB >out 2>err || skip "this build does not run in 400 MB of address space"

expect_exit 3 limited --size 64KiB,512MiB --junit run.xml
expect_match out 'size=64KiB.*,GB/s,.*,pass,$'
expect_match out "size=512MiB.*,denied$emulated,skip,no room for 536870912 bytes of pageable memory"
expect_equal "$(count out denied)" 1
expect_whole_run out
expect_match err '^no verdict: cases skipped for want of room or permission \(1\), first .*size=512MiB'
expect_match run.xml '<testsuite .* tests="2" failures="0" errors="1" skipped="0"'
expect_exit 3 limited --size 512MiB
echo '*size=512MiB*,result,skip,a small job' >accept.csv
expect_exit 0 limited --size 64KiB,512MiB --accept accept.csv
