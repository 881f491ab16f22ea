# Usage: surroundings.sh CONTAINER PROGRAM-ON-NFS. Runs among the limits and settings that users' machines have.
# shellcheck shell=bash source=tests/harness/rows.sh
source "$(dirname "$0")/../harness/rows.sh"
container=$1 on_nfs=$2
export MEMLENS_LOCK_DIR=$scratch CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0
cells=(run --agent cpu --memory pageable --kernel read --hint none --threads 1)

# What this machine could never hold, or does not have, is a plain skip.
expect_exit 0 memlens "${cells[@]}" --size 64KiB,1TiB --strict
expect_exit 0 memlens "${cells[@]}" --size 64KiB --node near,99 --strict

for setting in BENCHMARK_LIST_TESTS=true BENCHMARK_MIN_WARMUP_TIME=1000 BENCHMARK_MIN_TIME=junk BENCHMARK_OUT=stray.json; do
    expect_exit 0 env "$setting" "${emulator[@]}" "$MEMLENS" "${cells[@]}" --size 64KiB --timeout 30
    expect_match out ',GB/s,.*,pass,$'
done
[ ! -e stray.json ] || fail "BENCHMARK_OUT was obeyed"
BENCHMARK_LIST_TESTS=true expect_exit 3 memlens "${cells[@]}" --size 64KiB --in-process
expect_match err 'unset BENCHMARK_LIST_TESTS'

exec {lock}>>memlens-host.lock
flock "$lock"
built "$on_nfs" "${cells[@]}" --size 64KiB -o nfs.csv 2>err {lock}>&- &
for _ in {1..600}; do grep -q 'waiting for another run' err || sleep 0.05; done
sleep 1
expect_no_match nfs.csv ',GB/s,higher,'
mv err waited
NO_LOCK_SERVER=1 expect_exit 3 built "$on_nfs" "${cells[@]}" --size 64KiB {lock}>&-
expect_match err 'without taking turns with other runs.*No locks available'
expect_no_match err waiting
exec {lock}>&-
wait $!
expect_match nfs.csv ',GB/s,higher,'

# Two sockets of one processor each, in a container that may not set a memory policy.
if ((${#emulator[@]})) || ! "$container" taskset -c 0,1 true || (($(taskset -c 0,1 nproc) < 2)); then
    skip "the rest takes seccomp and two processors"
fi
export HWLOC_SYNTHETIC='pack:2 numa:1(memory=8GB) core:1 pu:1' HWLOC_THISSYSTEM=1
expect_exit 0 "$container" "$MEMLENS" "${cells[@]}" --size 64KiB --node 0,1 --strict
expect_equal "$(count out 'numa=[01] placed=first-touch .*,GB/s,.*,pass,$')" 2
expect_exit 3 "$container" taskset -c 0 "$MEMLENS" "${cells[@]}" --size 64KiB --node 0,1
expect_match out 'node=0.*,pass,$'
expect_match err 'want of room or permission \(1\).*node=1.*no permission.*SYS_NICE'
