#!/usr/bin/env bash
# Where a run's results go, and that nothing is lost on the way.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
small=(--agent cpu --memory pageable --kernel "read,write,copy" --size "64KiB,100001")

expect_exit 0 memlens run "${small[@]}" -o run.csv --benchmark-json run.json --host '=cmd|x'
[ ! -s out ] || fail "stdout is not empty"
expect_match err '^results: run.csv$'
expect_whole_run run.csv
expect_equal "$(count run.csv ',bandwidth/.*,GB/s,higher,[0-9.]+,[0-9.]+,[0-9.]+,([0-9.e+-]+ ){4}[0-9.e+-]+,')" 6
expect_equal "$(count run.csv "^1,[^,]*,'=cmd\|x,")" $(($(wc -l <run.csv) - 1))
expect_match run.csv '/size=100001B/.*,100001,,node=near threads=1 cache=warm numa=[0-9]+ cores=1 noise=cpu bound=cpu family=bandwidth/copy rounds=5,'
expect_match run.csv ",fact/complete,.*,$(($(wc -l <run.csv) - 1)),"

# The JSON has each round under the case's own id, and its times are the CSV's.
id=bandwidth/copy/agent=cpu/memory=pageable/hint=none/size=64KiB/node=near/threads=1
expect_equal "$(count run.json "\"name\": \"$id\",")" 5
nanoseconds=$(grep -A 12 "\"name\": \"${id}_median\"" run.json | sed -n 's/.*"real_time": \(.*\),/\1/p')
awk -F, -v id="$id" -v time="$nanoseconds" '$9 == id { ratio = $23 * time / (2 * 65536) } END { exit !(ratio > 0.999 && ratio < 1.001) }' \
    run.csv || fail "the JSON's median, $nanoseconds ns, is not the CSV's"
! command -v python3 >/dev/null || python3 -m json.tool run.json >/dev/null

expect_exit 0 memlens run --filter '^fact/' -o /dev/null --benchmark-json named.json --host $'é"\xFF'
expect_match named.json $'"host_name": "é\\\\"\xEF\xBF\xBD"'

cp run.csv kept.csv
expect_exit 2 memlens run "${small[@]}" -o run.csv
expect_match err 'run.csv exists.*--force'
expect_exit 2 memlens run "${small[@]}" -o other.csv --benchmark-json run.json
expect_exit 2 memlens run "${small[@]}" -o other.csv --benchmark-json other.csv
expect_exit 2 memlens run "${small[@]}" -o other.csv --benchmark-json ./other.csv
ln -s run.csv link.json
expect_exit 2 memlens run "${small[@]}" -o run.csv --benchmark-json link.json --force
expect_match err 'cannot both go to link.json'
expect_exit 2 memlens run "${small[@]}" --benchmark-json /dev/stdout --force
expect_exit 2 memlens run "${small[@]}" --benchmark-json -
expect_exit 3 memlens run "${small[@]}" -o other.csv --benchmark-json kept.csv/run.json
expect_exit 3 memlens run "${small[@]}" -o kept.csv/run.csv --benchmark-json other.csv
expect_exit 3 memlens run "${small[@]}" -o run.csv --benchmark-json kept.csv/run.json --force
expect_exit 3 memlens run "${small[@]}" -o kept.csv/run.csv --benchmark-json run.csv --force
expect_exit 2 memlens run --memory floppy -o run.csv --force
[ ! -e other.csv ] || fail "a refused run left a file"
cmp run.csv kept.csv
expect_exit 0 memlens run --filter '^fact/' -o /dev/null --benchmark-json /dev/null
expect_exit 0 memlens run --filter '^fact/' -o run.csv --force
expect_whole_run run.csv
expect_equal "$(count run.csv ',bandwidth/')" 0

SLURM_PROCID=7 expect_exit 0 memlens run --filter '^fact/' --host a/b -o '%h-%r-100%%.csv'
expect_whole_run a_b-7-100%.csv
expect_exit 2 memlens run --filter '^fact/' -o 'run-%q.csv'
expect_exit 0 memlens run --filter '^fact/' --host node -o 'runs/today/%h.csv'
expect_whole_run runs/today/node.csv

expect_exit 3 memlens run "${small[@]}" -o kept.csv/run.csv
expect_exit 3 memlens run "${small[@]}" -o /dev/full
expect_match err 'No space left'
status=0
memlens run "${small[@]}" >/dev/full 2>err || status=$?
expect_equal "$status" 3

# A disk that fills up halfway.
limited() (
    ulimit -f $(($(wc -c <kept.csv) / 1024 + 2))
    memlens run --rounds 1 --agent cpu --memory pageable --size "$(seq -s, 4096 4196)" "$@"
)
expect_exit 3 limited -o half.csv
expect_match half.csv ',bandwidth/copy/.*,pass,$'
expect_cut_between_rows half.csv
cp kept.csv earlier.csv
expect_exit 3 limited -o earlier.csv --force
cmp kept.csv earlier.csv
expect_match err "the earlier file is as it was, and what was written is in .*/$(echo earlier.csv.*)"
expect_cut_between_rows earlier.csv.partial-*
