#!/usr/bin/env bash
# Every write to stderr ends a line, so that the tasks of one job cannot garble each other's messages.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

[ ${#emulator[@]} = 0 ] || skip "the trace would be the emulator's"
strace -o trace true 2>/dev/null || skip "strace is not installed, or not allowed"
export ASAN_OPTIONS=detect_leaks=0 # in a sanitized build, that check cannot run under strace

# expect_whole_lines STATUS ARGUMENT...
expect_whole_lines() {
    expect_exit "$1" strace -o trace -s 9999 -e trace=write "$MEMLENS" "${@:2}"
    expect_match trace '^write\(2, '
    expect_no_match trace '^write\(2, ".*([^n]|[^\\]n)", [0-9]+\) +='
}

expect_whole_lines 2 run --memory floppy
expect_whole_lines 2 compare missing.csv missing.csv
expect_whole_lines 0 run --agent cpu --memory pageable --kernel read --size 64KiB -o run.csv
