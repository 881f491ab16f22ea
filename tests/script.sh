# shellcheck shell=bash
# Sourced by script tests. They run in a scratch folder, with the program's path in MEMLENS.
set -euo pipefail

# shellcheck disable=SC2034 # for the scripts that source this file
source_root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# A background job could write to the folder while it is being removed, so the jobs end first.
clean_up() {
    local job
    for job in $(jobs -p); do kill "$job" 2>/dev/null || true; done
    wait
    rm -rf "$scratch"
}

# Text is not wrapped unless a test asks for that, so that a pattern sees a whole sentence.
shopt -u checkwinsize
export COLUMNS=100000

scratch=$(mktemp -d)
trap clean_up EXIT
cd "$scratch"
read -ra emulator <<<"${MEMLENS_EMULATOR:-}"
# shellcheck disable=SC2034 # for a pattern of the flags column, in which an emulator adds one
emulated=${MEMLENS_EMULATOR:+ ?emulated ?}

# Runs a program that this build made.
built() { "${emulator[@]}" "$@"; }
memlens() { built "$MEMLENS" "$@"; }

fail() {
    echo "FAILED at ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*" >&2
    tail -n 40 out err >&2 2>/dev/null || true
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# expect_exit STATUS COMMAND...: leaves the command's output in the files out and err.
expect_exit() {
    local expected=$1 got=0
    shift
    "$@" >out 2>err || got=$?
    [ "$got" = "$expected" ] || fail "'$*' exited with $got, not $expected"
}

# expect_match FILE REGEX, expect_no_match FILE REGEX
expect_match() { grep -Eq -- "$2" "$1" || fail "$1 has no line matching: $2"; }
expect_no_match() {
    local status=0
    grep -E -- "$2" "$1" || status=$?
    [ "$status" != 0 ] || fail "$1 has a line matching: $2"
    [ "$status" = 1 ] || fail "cannot search $1 for: $2"
}
expect_equal() { [ "$1" = "$2" ] || fail "got '$1', expected '$2'"; }

# slowed FILE: the run with every bandwidth at 0.001 GB/s, as a baseline that no busy machine falls short of.
slowed() { sed -E 's/,GB\/s,higher,[^,]*,[^,]*,[^,]*,[^,]*,/,GB\/s,higher,0.001,,,,/' "$1"; }

# need PROGRAM...: skips unless they are all there.
need() {
    local program
    for program; do command -v "$program" >/dev/null || skip "there is no $program"; done
}

# junit_cases FILE: checks the suites' counts, and leaves a line for each test case in the file cases.
junit_cases() {
    local python
    for python in python3 /usr/bin/python3; do
        "$python" -c 'import junitparser' 2>/dev/null || continue
        PYTHONIOENCODING=utf-8 "$python" -c '
import sys, junitparser
for suite in junitparser.JUnitXml.fromfile(sys.argv[1]):
    counts = lambda: (suite.tests, suite.failures, suite.errors, suite.skipped)
    stated = counts()
    suite.update_statistics()
    assert stated == counts(), stated
    for case in suite:
        print(case.classname, case.name, *[f"{type(r).__name__}: {r.message}" for r in case.result] or ["Passed"], sep="|")
' "$1" >cases
        return
    done
    skip "no Python has junitparser"
}

# Skips without a GPU. Fails with one that is unusable, or if MEMLENS_REQUIRE_GPU asks for one.
need_gpu() {
    expect_exit 0 memlens info
    grep -q '^gpu_uuid ' out || skip "there is no GPU"
}

# From here on `memlens` is the program on the simulated node, which MEMLENS_SIMULATE describes.
on_simulated_node() { MEMLENS=${MEMLENS_SIMULATED:?register this test with memlens_simulated_test}; }

# simulated DESCRIPTION ARGUMENT...
simulated() { MEMLENS_SIMULATE=$1 built "$MEMLENS_SIMULATED" "${@:2}"; }
