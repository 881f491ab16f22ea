#!/usr/bin/env bash
# A run waits for a lock while its holder makes progress, and gives no verdict without the lock.
# shellcheck source=tests/harness/rows.sh
source "$(dirname "$0")/rows.sh"
need flock
export MEMLENS_LOCK_DIR=$scratch CUDA_VISIBLE_DEVICES='' MEMLENS_REQUIRE_GPU=0
cell=(run --agent cpu --memory pageable --kernel read --hint none --threads 1 --size 64KiB)
lock=memlens-host.lock

expect_exit 0 memlens "${cell[@]}"
expect_no_match out unlocked
MEMLENS_LOCK_DIR=missing expect_exit 3 memlens "${cell[@]}" --junit run.xml
expect_match err 'set MEMLENS_LOCK_DIR to a local folder. missing/memlens-host.lock: No such file'
expect_match out ",GB/s,.*,${emulated}unlocked[a-z ]*,pass,$"
expect_whole_run out
expect_match run.xml '<error message="[^"]*without its lock'

# A run shows its progress in the lock file's date.
touch --date=@1000 $lock
expect_exit 0 memlens "${cell[@]}"
(($(stat --format=%Y $lock) > 1000)) || fail "the run showed no progress"

# With this timeout a holder may be idle for half a second. The case itself may then time out too, so only the wait counts.
flock --no-fork $lock sleep 600 &
holder=$!
until [ "$(<"/proc/$holder/comm")" = sleep ]; do sleep 0.05; done
name="process $holder \(sleep\) of user $(id -un 2>/dev/null || true)"
grep -qs FLOCK /proc/locks || name='a process that cannot be seen .*'
expect_exit 3 memlens "${cell[@]}" --timeout 0.1
expect_match err "waiting for another run that is using host memory: $name$"
expect_match err "gave up waiting for host memory: $name has made no progress in 0.5 s$"
expect_no_match out ',GB/s,higher,|fact/complete'

rm err
memlens "${cell[@]}" --timeout 0.4 >out 2>err &
waiter=$!
until grep -qs waiting err; do sleep 0.05; done
for _ in {1..60}; do touch $lock && sleep 0.05; done
kill $holder
wait $waiter || true
expect_no_match err 'gave up'
expect_whole_run out
