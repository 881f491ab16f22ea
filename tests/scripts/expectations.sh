# The script tests' own assertions fail when they should.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

alone() ("$@")

echo word >file
expect_exit 0 alone expect_no_match file other
expect_exit 1 alone expect_no_match file word
expect_exit 1 alone expect_no_match absent word
expect_exit 1 alone expect_no_match file '('
expect_exit 1 alone expect_match absent word
