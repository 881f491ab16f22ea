# shellcheck shell=bash
# Sourced by the tests that start memlens through a scheduler.
# shellcheck source=tests/script.sh
. "$(dirname "${BASH_SOURCE[0]}")/../script.sh"

[ ${#emulator[@]} = 0 ] || skip "a scheduler cannot start an emulated program"
export MEMLENS_LOCK_DIR=$scratch
cpu_cells=(--agent cpu --kernel 'read,write,copy' --memory pageable --hint none --size 16MiB --threads 1)

# await WHAT COMMAND...
await() {
    local deadline=$((SECONDS + 60))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "gave up waiting for $1. $(cat tasks.log 2>/dev/null)"
        sleep 0.05
    done
}

measured() { grep -c ',measurement,' "$1" || true; }
both_wait() { [ "$(grep -c 'waiting for another run' tasks.log)" = 2 ]; }

# expect_turns LAUNCHER...: the launcher starts two tasks, which must write a file each and never measure together.
expect_turns() {
    local lock launcher cells first second again seen_one_at_work=false
    cells=$(memlens list "${cpu_cells[@]}" | grep -vc ^fact/)

    # Holding the lock at first makes sure that both are ready to measure at the same moment.
    # In rounds, no row would be written before the end.
    exec {lock}>memlens-host.lock
    flock "$lock"
    "$@" "$MEMLENS" run "${cpu_cells[@]}" --rounds 1 -o 'task-%r.csv' >tasks.log 2>&1 {lock}>&- &
    launcher=$!
    await "both tasks to queue" both_wait
    expect_equal "$(measured task-0.csv) $(measured task-1.csv)" "0 0"
    exec {lock}>&-

    while kill -0 $launcher 2>/dev/null; do
        first=$(measured task-0.csv) second=$(measured task-1.csv) again=$(measured task-0.csv)
        ((first == 0 || again == cells || second % cells == 0)) || fail "both tasks were measuring at once"
        ((first % cells == 0 && second % cells == 0)) || seen_one_at_work=true
        sleep 0.02
    done
    wait $launcher || fail "the tasks failed: $(cat tasks.log)"
    $seen_one_at_work || fail "no task was seen part of the way through"
    expect_equal "$(measured task-0.csv) $(measured task-1.csv)" "$cells $cells"
    expect_exit 0 memlens compare task-0.csv task-1.csv
}
