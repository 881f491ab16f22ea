# shellcheck shell=bash
# Sourced by the harness's script tests.
# shellcheck source=tests/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../script.sh"

# Other runs on this machine must not keep a test waiting.
export MEMLENS_LOCK_DIR=$scratch

# Leaves in the file judged what the program's own reader makes of a file, which it must be able to read.
read_back() {
    local status=0
    memlens fleet "$1" >judged 2>&1 || status=$?
    [[ $status == [013] ]] || fail "$1 cannot be read: $(<judged)"
}

expect_whole_run() {
    expect_match "$1" ',fact/complete,'
    read_back "$1"
    expect_no_match judged 'unfinished|fact/complete'
}

expect_cut_between_rows() {
    expect_no_match "$1" ',fact/complete,'
    expect_equal "$(tail -c 1 "$1" | od -An -c | tr -d ' ')" '\n'
    read_back "$1"
    expect_match judged unfinished
}

# count FILE REGEX
count() { grep -Ec -- "$2" "$1" || true; }
