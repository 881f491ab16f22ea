#!/usr/bin/env bash
# Usage: health_gpu.sh SHORT OCCUPY. health passes a sound GPU, and fails one whose kernels lose a word.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
need_gpu

status=0
memlens health --device 0 -o health.csv >out 2>err || status=$?
grep -q 'memory is held' out && skip "the GPU is in use already"
expect_equal $status 0
expect_match out '^PASS .* of the pin rate'
expect_equal "$(wc -l <out)" 1
mv out live
expect_exit 0 memlens health health.csv
cmp out live
awk -F, '$9 == "fact/gpu_memory_bytes" { all = $23 } $9 == "integrity/pattern" { tested = $17 }
    END { exit !(tested > 0.9 * (all - 2^31)) }' health.csv || fail "too little was tested"

expect_exit 1 built "$1" run --case integrity/pattern
expect_match out ',fail,"1 words read back wrong, the last at byte 3221225468;'
expect_exit 1 built "$1" health --device 0
expect_match out '^FAIL .*failing in integrity'

exec {answer}< <(exec "$2" 100)
read -r -u "$answer" _
holder=$!
status=0
memlens run --case integrity/pattern >out 2>err || status=$?
kill $holder
! grep -q ',fact/throttle_reasons,.*,pass,$' out || expect_equal $status 3
