# shellcheck shell=bash
# Sourced by the harness's script tests.
# shellcheck source=tests/script.sh
source "$(dirname "${BASH_SOURCE[0]}")/../script.sh"

# The program's own reader must take the file as a finished run: then it compares with itself without a complaint.
expect_whole_run() {
    memlens compare "$1" "$1" >out 2>err || true
    expect_match out 'Rows compared|nothing in common'
    expect_no_match out 'unfinished|fact/complete'
    expect_match "$1" ',fact/complete,'
}

expect_cut_between_rows() {
    expect_no_match "$1" ',fact/complete,'
    expect_equal "$(tail -c 1 "$1" | od -An -c | tr -d ' ')" '\n'
    expect_exit 3 memlens compare "$1" "$1"
}

# count FILE REGEX
count() { grep -Ec -- "$2" "$1" || true; }
