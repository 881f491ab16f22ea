#!/usr/bin/env bash
# Files that earlier versions wrote open whole. The schema-1 files are real runs, and are never to be written again.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"

# The same rows as those of a later run.
again() { sed -E 's/^1,[^,]*,/1,20990101T000000Z-00000000,/' "$1" >again.csv; }

again "$source_root/tests/harness/schema-1.csv"
expect_exit 0 memlens compare "$source_root/tests/harness/schema-1.csv" again.csv --format csv
expect_equal "$(count out ',bandwidth/')" 11
expect_match out 'bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB,.*,3238\.69,'

# A whole default run of an H100, which still serves as a baseline for another card.
gzip -dc "$source_root/tests/harness/schema-1-h100.csv.gz" >h100.csv
again h100.csv
expect_exit 0 memlens compare h100.csv again.csv
rows=$(grep -Evc '^schema|,fact/|,skip,|,speedup,' h100.csv)
expect_match out "Rows judged: $rows of $rows\\."
expect_exit 0 memlens health h100.csv
release=$source_root/tests/harness/0.1.0
expect_exit 0 memlens compare h100.csv "$release/h100-580.178.04.csv.gz" --filter '^(bandwidth|latency|classify)/'
expect_exit 3 memlens compare h100.csv "$release/h100-580.178.04.csv.gz"
expect_match out 'the group migration was measured and not judged'

# Release 0.1.0 measured in one round. A quiet pair of its runs passes, and a loss on the host is a doubt.
expect_exit 0 memlens compare "$release"/h100-{595.45.04,580.178.04}.csv.gz
expect_exit 3 memlens compare "$release"/h100-{580.178.04,595.45.04}.csv.gz
expect_match out "one round .*latency of the driver's work, .*memory=pageable: \+10[0-9]"

for file in "$source_root"/results/*.csv; do
    expect_whole_run "$file"
done

# What the reference runs of two toolkits are there to show.
expect_exit 1 memlens compare "$source_root"/results/h100-580.178.04-cuda-13.{0,2}.csv --filter ^hint/ --format csv
expect_match out ',hint/fraction-is-encoded,[^,]*,expectation,fixed,no,known,pass,'
expect_match out ',hint/built-on-host,[^,]*,expectation,newly known,yes,pass,known,'
