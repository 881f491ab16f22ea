#!/usr/bin/env bash
# Usage: rounds.sh PROGRAM, with the scripted suite. When rounds run, in which process, and what row they come to.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
MEMLENS=$1
ulimit -c 0
export CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0 MEMLENS_LOCK_DIR=$scratch

run() { rm -f log && memlens run "$@"; }
# The cases in their order, with a bar where the process changes.
order() { awk '{ printf "%s%s", NR == 1 ? "" : $2 == last ? " " : " | ", $1; last = $2 }' log; }
round='STEADY MOODY'

MOODY='130 110 150 120 140' expect_exit 0 run -o run.csv --benchmark-json run.json --junit run.xml --cdash run.cdash
expect_equal "$(order)" "$round | a | $round | b | $round | c | $round | d | $round"
expect_match run.csv ",name=MOODY noise=driver bound=driver family=latency/MOODY rounds=5,latency,ns,lower,130,110,150,130 110 150 120 140,,$emulated,pass,$"
expect_match err '^6 cases in .*: 6 pass \(2 measured\); no GPU was measured$'
expect_whole_run run.csv
expect_equal "$(grep -A 8 '"name": "latency/MOODY' run.json | sed -n 's/.*"real_time": \([0-9.]*\),/\1/p' | xargs)" \
    '130.0 110.0 150.0 120.0 140.0 130.0 130.0 15.8114 0.121626'
expect_equal "$(count run.xml '<testcase .*latency/MOODY') $(count run.cdash 'latency/MOODY.*>130<')" \
    "1 $((!${#emulator[@]}))" # an emulated figure does not go to CDash

expect_exit 0 run --preset quick
expect_equal "$(order)" "$round | a b | $round | c d | $round"
for option in --rounds=1 --in-process; do
    expect_exit 0 run "$option"
    expect_equal "$(order)" "a b c d $round"
    expect_match out 'family=latency/MOODY,latency,ns,lower,100,100,900,100 900( 100){5},'
done
for bad in 0 -1 65 2.5 3x '' 99999999999999999999; do
    expect_exit 2 run --rounds "$bad"
    expect_match err 'from 1 to 64'
done
expect_exit 2 run --rounds 2 --in-process

# One bad round decides the cell, costs no other, and is not made again.
MOODY='100 100throttled wrong 100' expect_exit 1 run
expect_match out ",latency/MOODY,.*,result,,,,,,,,${emulated}throttled,fail,wrong output$"
expect_equal "$(count log MOODY) $(count out ',latency/MOODY,') $(count out ',latency/STEADY,.* rounds=5,')" '3 1 1'
STEADY='100 100 crash' MOODY='100 100shared-gpu 100' expect_exit 3 run --rounds 3
expect_match out ',latency/STEADY,.*,error,.*signal 6'
expect_match out ",latency/MOODY,.*,100 100 100,,${emulated}shared-gpu,pass,$"

# Most rounds must give a figure.
MOODY='denied 110 120' expect_exit 0 run --rounds 3 --strict
expect_match out " rounds=2,latency,ns,lower,115,110,120,110 120,,${emulated}denied,pass,1 of 3 rounds gave no figure: no room$"
MOODY='100 denied' expect_exit 3 run --rounds 3 --strict
expect_match out ',latency/MOODY,.*,skip,no room$'

MOODY='110 120 stop' expect_exit 143 run -o stopped.csv
expect_match stopped.csv ',latency/STEADY,.* rounds=3,'
expect_match stopped.csv ',latency/MOODY,.* rounds=2,.*,110 120,'
expect_cut_between_rows stopped.csv

# Against a baseline, one denied round is no doubt. A signal during the added rounds leaves the rows, and no verdict.
[ ${#emulator[@]} = 0 ] || exit 0 # emulated timings are never compared
expect_exit 0 run --rounds 3 -o old.csv
MOODY='denied 100' expect_exit 0 run --rounds 3 --baseline old.csv
MOODY='300 300 300 stop' expect_exit 143 run --rounds 3 --baseline old.csv -o new.csv
expect_match err 'more rounds of 1 cell,'
expect_equal "$(order)" "$round | a b | $round | c d | $round | MOODY"
expect_match new.csv ',latency/MOODY,.* rounds=3,'
expect_no_match new.csv ',fact/complete,'
expect_equal "$(cat out)" ''
