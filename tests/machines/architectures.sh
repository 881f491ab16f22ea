# compare shows the ABI differences between an x86_64 run and this aarch64 build's.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
[ -n "${MEMLENS_X86_64:-}" ] || skip "set MEMLENS_X86_64 to the absolute path of an x86_64 memlens"

expect_exit 0 env -u MEMLENS_EMULATOR "$MEMLENS_X86_64" run --filter '^abi/' -o x86_64.csv
expect_exit 0 memlens run --filter '^abi/' -o aarch64.csv

# Observations that differ are shown, and fail only under --strict.
expect_exit 0 memlens compare x86_64.csv aarch64.csv --all
expect_match out 'x86_64.*aarch64'
expect_match out 'changed +signed +unsigned +abi/layout/c char$'
expect_exit 1 memlens compare x86_64.csv aarch64.csv --strict
