#!/usr/bin/env bash
# A benchmark's own declarations reach the help, the flags, the ids and the rows, and a wrong name is never silent.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"
MEMLENS=$1

expect_exit 0 memlens run --help
expect_match out '^  --manner L +how to copy'
expect_match out '^  --to-node L'
expect_no_match out '^  --threads'
expect_exit 2 memlens list --manner badly
expect_match err 'the choices are: boldly, gently'

expect_exit 0 memlens list --from device --from-device 1 --to pinned --to-node far --manner gently
expect_equal "$(<out)" bandwidth/between/from=device/from-device=1/to=pinned/to-node=far/manner=gently
expect_exit 0 memlens list --case "$(<out)"

expect_exit 0 memlens run --manner gently -o run.csv
expect_match run.csv 'from=pageable from-device=0 from-node=near to=pageable to-device=0 to-node=near manner=gently '
expect_match run.csv ' from-numa=[0-9]+ to-numa=[0-9]+ noise=link bound=link family=bandwidth/between rounds=5,bandwidth,GB/s,.*,pass,'
expect_exit 77 memlens run --manner gently --to-node 999
expect_match out "no NUMA node '999'"

ulimit -c 0
while read -r mistake words; do
    MISTAKE=$mistake expect_exit 134 memlens list
    expect_match err "a bug: $words"
done <<'END'
value 'badly' is no manner
choice bandwidth/between has no kernel
tag no from has the tag 'moon'
list 'pined' is no to
group the case nowhere/case is in no group
END
