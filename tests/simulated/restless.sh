#!/usr/bin/env bash
# On a host whose threads stall for up to a second, a check of order may have no verdict, but never a wrong one.
# shellcheck source=tests/simulated/figures.sh
source "$(dirname "$0")/figures.sh"

racing='^(order/|pool/reuse/|stream/legacy-order/|graph/branches)'
faults=event-always-done,stream-always-idle,stream-wait-ignored,host-function-early,copy-jumps-the-queue,copy-blocks
hit='^order/(waits/(event-query|stream-query|other-stream|host-function|copy)|returns/copy-to-device|clock)$'

for seed in {1..10}; do
    simulated "seed=$seed stalls=0.1" run --filter "$racing" -o "sound-$seed.csv" >out 2>&1 || true
    simulated "seed=$seed stalls=0.1 fault=$faults,timer-fast" run --filter "$hit" -o "faulty-$seed.csv" >out 2>&1 || true
done
cat sound-*.csv | grep -v ,fact/ >sound
cat faulty-*.csv | grep -v ,fact/ >faulty
expect_match sound ',pass,'
expect_no_match sound ',(warn|fail|error),'
expect_match faulty ',fail,'
expect_no_match faulty ',(pass|error),'

# If every call stalls, nothing can be told.
expect_exit 3 simulated 'stalls=1 stall-seconds=1000' run --case order/waits/event
expect_match out 'cannot be told from a delay'
