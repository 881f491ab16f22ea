#!/usr/bin/env bash
# A case that crashes, hangs, lies low or fails costs that case and no other.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
faulty=$1
ulimit -c 0
export CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0

expect_exit 3 built "$faulty" run --filter 'first|crashes|exits|silent|prints|midway|last' -o run.csv
expect_match err 'rerun.*: .* run --case abi/crashes$'
expect_equal "$(count run.csv ',abi/crashes,')" 1
expect_match run.csv ',abi/crashes,.*,error,.*signal 6 .*last words: about to crash'
expect_match run.csv ',abi/exits,.*,error,.*exited with status 0'
expect_match run.csv ',abi/silent,.*,error,the case reported nothing'
expect_match run.csv ',latency/midway,.*,error,lost in repetition 3'
expect_equal "$(count run.csv ',abi/(first|last),.*,pass,$')" 2
expect_no_match run.csv 'no CSV'
expect_match run.csv ",\"'=1\+1,\"\"two\"\"$"
iconv -f UTF-8 -t UTF-8 run.csv >/dev/null
expect_whole_run run.csv

expect_exit 3 built "$faulty" run --filter 'hangs|last' --timeout 3
expect_match out ',abi/hangs,.*,error,the worker gave no answer in 3 s'
expect_match out ',abi/last,.*,pass,$'

expect_exit 1 built "$faulty" run --case abi/fails --case abi/silent
expect_match out ',abi/fails,1,check,.*,fail,"expected 4, got 5; source: arithmetic"'
expect_exit 1 built "$faulty" run --case abi/fails --in-process
# What goes wrong after a failure does not undo it.
for case in abi/then-errs abi/then-aborts; do
    expect_exit 1 built "$faulty" run --case $case --case abi/last
    expect_match out ",$case,.*,sum,.*,fail,"
    expect_match out ",$case,.*,result,.*,error,.*(clean-up|signal 6)"
    expect_match out ',abi/last,.*,pass,$'
done
expect_exit 0 built "$faulty" run --case abi/warns
expect_match out ',abi/warns,1,expectation,.*,warn,'
expect_exit 1 built "$faulty" run --case abi/warns --strict
expect_exit 0 built "$faulty" run --case copy/partly
expect_match out ",,huge,.*,$emulated,skip,this machine is too small for "

printf '%s\n' 'abi/fails,sum,fail,arithmetic is hard' 'abi/first,*,warn,never happens' >accept.csv
expect_exit 0 built "$faulty" run --case abi/fails --case abi/first --accept accept.csv
expect_match out ',abi/fails,.*,fail,'
expect_match err '^accepted: abi/fails .*arithmetic is hard'
expect_match err '^unused: accept.csv:2'
echo 'abi/fails,sum,warn,only so far' >accept.csv
expect_exit 1 built "$faulty" run --case abi/fails --accept accept.csv

expect_exit 0 built "$faulty" run --case latency/slow
expect_match out ',latency/slow,.*,1000000000 1000000000,,capped'

# A job that is suspended for longer than the timeout has not hung.
"${emulator[@]}" "$faulty" run --case abi/waits --timeout 4 >out 2>err &
for _ in {1..600}; do [ -e waiting ] || sleep 0.05; done
job=("$!" "$(<waiting)")
kill -STOP "${job[@]}"
rm waiting
sleep 5
kill -CONT "${job[@]}"
wait $! || fail "the suspended run ended with $?"

# However the parent is stopped, what finished is in the file and no worker is left.
# A job in the background ignores SIGINT, and memlens respects that, so the default is put back.
for signal in INT TERM KILL; do
    rm -f hanging
    env --default-signal=INT "${emulator[@]}" "$faulty" run --filter 'first|hangs|last' -o "$signal.csv" \
        --benchmark-json "$signal.json" 2>err &
    for _ in {1..600}; do [ -e hanging ] || sleep 0.05; done
    kill -s "$signal" $!
    status=0
    wait $! || status=$?
    expect_equal "$status" $((128 + $(kill -l "$signal")))
    worker=/proc/$(<hanging)/status
    for _ in {1..100}; do ! grep -qs '^State:.[^Z]' "$worker" || sleep 0.05; done
    ! grep -qs '^State:.[^Z]' "$worker" || fail "the worker outlived SIG$signal"
    expect_match "$signal.csv" ',abi/first,.*,pass,$'
    expect_no_match "$signal.csv" ',abi/(hangs|last),'
    expect_cut_between_rows "$signal.csv"
done
expect_equal "$(tail -n 1 INT.json)" '}'

# A file that --force replaces outlives a run that is stopped. Only Ctrl-C gives it back its name.
for signal in INT TERM; do
    rm -f hanging forced.csv*
    cp run.csv forced.csv
    env --default-signal=INT "${emulator[@]}" "$faulty" run --filter 'first|hangs' -o forced.csv --force 2>err &
    for _ in {1..600}; do [ -e hanging ] || sleep 0.05; done
    kill -s "$signal" $!
    wait $! || true
    beside=$(echo forced.csv.*)
    if [ "$signal" = INT ]; then earlier=forced.csv unfinished=$beside; else earlier=$beside unfinished=forced.csv; fi
    cmp run.csv "$earlier"
    expect_cut_between_rows "$unfinished"
    expect_match err "forced.csv was not finished; the earlier file is .*/$beside$"
done
