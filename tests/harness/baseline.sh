#!/usr/bin/env bash
# `run --baseline`, on the simulated node: which cells get more rounds, for how long, and the verdict at the end.
# shellcheck source=tests/script.sh
. "$(dirname "$0")/../script.sh"

to_gpu=transfer/memcpy/from=pinned/to=device/size=64MiB/from-node=near
sibling=transfer/memcpy/from=registered/to=device/size=64MiB/from-node=near
to_host=transfer/memcpy/from=device/to=pinned/size=64MiB/to-node=near
on_card=bandwidth/read/agent=gpu/memory=device/hint=none/size=2GiB
cases=(--case "$to_gpu" --case "$sibling" --case "$to_host" --case "$on_card")

run() { simulated "$1" run "${cases[@]}" "${@:2}"; }
# gate NODE OPTION...: against old.csv, unless an option names another baseline.
gate() { rm -f new.csv && run "$1" -o new.csv --baseline "${baseline:-old.csv}" "${@:2}"; }
rounds() { sed -n "s|.*,$1,.* rounds=\([0-9]*\),.*|\1|p" new.csv | xargs; }
seconds() { sed -n 's/^[0-9]* cases* in \([0-9]*\)\..*/\1/p' err; }

# as_compare STATUS NODE OPTION...
as_compare() {
    expect_exit "$1" gate "${@:2}"
    cp out verdict
    cp err progress
    expect_exit "$1" simulated '' compare old.csv new.csv "${@:3}"
    diff verdict out || fail "run and compare disagree"
    cp progress err
}

expect_exit 0 run seed=100 -o old.csv

as_compare 0 seed=1
expect_equal "$(rounds "$to_gpu") $(rounds "$to_host")" '5 5'
expect_no_match err 'more rounds'

# A real loss stays, and costs a minute. Other families are left alone, and device memory needs no rounds.
as_compare 1 'seed=2 copy-in=40'
expect_equal "$(rounds "$to_gpu") $(rounds "$sibling") $(rounds "$to_host")" '17 17 5'
(($(seconds) >= 55 && $(seconds) <= 65)) || fail "it took $(seconds) s"
as_compare 1 'seed=3 dram=2800'
expect_no_match err 'more rounds'
for format in markdown csv json junit prometheus accept; do
    as_compare 1 'seed=4 copy-out=40 dram=2800 driver=590.1' --format "$format"
done
expect_exit 1 gate 'seed=5 copy-in=40' --rounds 1
expect_equal "$(rounds "$to_gpu")/$(rounds "$to_host")" '13/'
expect_exit 1 gate 'seed=5 copy-in=40' --rounds 62
expect_equal "$(rounds "$to_gpu")" 64
expect_exit 3 gate 'seed=5 copy-in=30' --in-process

# A baseline whose link was restless gives no verdict, unless the run leaves the link out.
sed -E '/,transfer\//s/,([0-9.]+ ){4}[0-9.]+,/,50 42 30 42 45,/' old.csv >restless.csv
baseline=restless.csv expect_exit 3 gate seed=1
expect_match out 'OLD was restless in bandwidth of copies over the link'
expect_exit 0 simulated seed=1 run --case "$on_card" --baseline restless.csv -o on-card.csv

# What is allowed needs no more rounds.
printf '%s\n' 'transfer/*,bandwidth,30%,a narrower slot' 'abi/*,*,warn,never needed' >accept.csv
as_compare 0 'seed=6 copy-in=40' --accept accept.csv
expect_match verdict 'never needed|abi/\*'
expect_no_match err 'more rounds'
as_compare 0 'seed=6 copy-in=40' --threshold 30 --strict
expect_no_match err 'more rounds'

# Bursts that outlast the planned rounds. The same seed without a baseline shows what those alone come to.
alarms=0
for seed in $(seq 21 39) 64; do
    node="seed=$seed bursts=0.25 burst-seconds=4 burst-slowdown=3"
    as_compare 0 "$node"
    grep -q 'more rounds' err || continue
    expect_exit 0 run "$node" -o plain.csv --force
    simulated '' compare old.csv plain.csv >out || alarms=$((alarms + 1))
done
[ "$alarms" -ge 2 ] || fail "only $alarms bursts would have raised an alarm"

# The verdict keeps out of the way of whatever has stdout.
expect_exit 0 run seed=7 --baseline old.csv
expect_match err '^PASS'
mv out piped.csv
expect_exit 0 simulated '' compare old.csv piped.csv
expect_exit 0 gate seed=7 --junit -
expect_match err '^PASS'
expect_no_match out '^PASS'
baseline=- expect_exit 0 gate seed=7 <old.csv

# A narrower selection is the user's choice. A baseline that lacks what was measured is a doubt.
expect_exit 0 simulated seed=8 run --case "$on_card" --baseline old.csv -o narrow.csv
expect_exit 3 simulated '' compare old.csv narrow.csv
baseline=narrow.csv expect_exit 3 gate seed=9

# A fleet's folder: only this node's cards can be missing, and only if all were asked for.
for host in n1 n2; do
    expect_exit 0 run "host=$host gpus=2 0:card=$host-a 1:card=$host-b" --device all -o 'fleet/%h-%u.csv'
done
baseline=fleet
n1='host=n1 seed=2 0:card=n1-a'
expect_exit 0 gate "gpus=2 $n1 1:card=n1-b" --device 1
expect_exit 0 gate "gpus=2 $n1 1:card=n1-b" --device all
expect_exit 0 gate 'host=n3 seed=2 gpus=2' --device all
expect_exit 1 gate "gpus=2 $n1 1:card=n1-b 0:copy-in=40" --device all
expect_equal "$(rounds "$to_gpu")" '17 5'
for name in n1 container-7; do
    expect_exit 1 gate "$n1" --device all --host "$name" --format csv
    expect_equal "$(grep -c ',card/GPU-' out)" 1
done
expect_exit 3 gate 'host=n3 seed=2 gpus=2 1:closed=1' --device all
unset baseline

# Bad input costs no run, and no baseline.
refused() {
    expect_exit 2 run seed=1 "${@:2}"
    expect_match err "$1"
    expect_no_match err 'cases on'
}
rm new.csv
cp old.csv copy.csv
ln -s old.csv link.csv
head -n -1 old.csv >cut.csv
refused 'cannot open absent.csv' --baseline absent.csv -o new.csv
refused 'cut.csv: the run is unfinished' --baseline cut.csv -o new.csv
refused 'given twice' --baseline old.csv --baseline copy.csv
refused 'verdict of --baseline' --format json
refused 'threshold takes' --baseline old.csv --threshold lots
refused 'would replace the baseline old.csv' --baseline old.csv -o link.csv --force
refused 'would replace the baseline old.csv' --baseline old.csv -o new.csv --junit old.csv --force
refused 'a part of the baseline fleet' --baseline fleet -o 'fleet/%h.csv'
echo rubbish >fleet/n4.csv
refused 'fleet/n4.csv' --baseline fleet -o new.csv
cmp old.csv copy.csv || fail "the baseline changed"
[ ! -e new.csv ] || fail "a refused run left a file"
