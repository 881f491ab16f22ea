#!/usr/bin/env bash
# Files that earlier versions wrote open whole. schema-1.csv is a real run, and is never to be written again.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"

expect_exit 0 memlens compare "$source_root"/tests/harness/schema-1.csv{,} --format csv
expect_equal "$(count out ',bandwidth/')" 11
expect_match out 'bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB,.*,3238\.69,'

for file in "$source_root"/results/*.csv; do
    expect_whole_run "$file"
done

# What the reference runs of two toolkits are there to show.
expect_exit 1 memlens compare "$source_root"/results/h100-580.178.04-cuda-13.{0,2}.csv --filter ^hint/ --format csv
expect_match out ',hint/fraction-is-encoded,[^,]*,expectation,fixed,no,known,pass,'
expect_match out ',hint/built-on-host,[^,]*,expectation,newly known,yes,pass,known,'
