#!/bin/bash
# sanitizer.sh CLASSIFY_KINDS: the classifier raises no error under compute-sanitizer, where the usual way does.
program=$(realpath "$1")
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

need_gpu
expect_exit 0 built "$program"

sanitizer=$(PATH=$PATH:/usr/local/cuda/bin command -v compute-sanitizer) || skip "compute-sanitizer is not installed"
sanitize() { "$sanitizer" --error-exitcode 9 --report-api-errors explicit "$program" "$@"; }

expect_exit 0 sanitize
expect_match out '^device: right$'
expect_match out 'ERROR SUMMARY: 0 errors'
echo "classifier, $(grep -c ': right$' out) kinds of address: $(grep -o 'ERROR SUMMARY.*' out)"

expect_exit 9 sanitize control
expect_match out 'cuPointerGetAttribute'
expect_match out 'ERROR SUMMARY: [1-9][0-9]* error'
echo "control: $(grep -o 'ERROR SUMMARY.*' out)"
