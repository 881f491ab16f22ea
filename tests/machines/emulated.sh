# An aarch64 build under qemu: it says that it is emulated however it was started, and its CPU kernels give the right
# output with large pages too.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
selection=(--agent cpu --memory pageable --kernel "read,write,copy" --hint "none,streaming" --size 200003 --threads 1)

# expect_verified FILE
expect_verified() {
    grep ',measurement,' "$1" >measurements || fail "$1 has no measurements"
    expect_equal "$(grep -c ',bandwidth,GB/s,.*,pass,' measurements)" 6
    expect_equal "$(grep -v emulated measurements)" ""
    expect_match "$1" ',aarch64,.*,fact/emulated,.*,yes,'
    expect_match "$1" ',fact/cpu_vector,.*,neon,'
}

expect_exit 0 memlens run "${selection[@]}" -o told.csv
expect_verified told.csv

# As when binfmt_misc starts it: nothing in the environment gives the emulator away.
expect_exit 0 env -u MEMLENS_EMULATOR "${emulator[@]}" "$MEMLENS" run --in-process "${selection[@]}" -o untold.csv
expect_verified untold.csv

expect_exit 3 memlens compare told.csv untold.csv --filter ^bandwidth/
expect_match out 'timed under emulation'

# qemu 9 dropped this setting.
if "${emulator[0]}" --help | grep -q 'QEMU_PAGESIZE.*page size to'; then
    QEMU_PAGESIZE=65536 expect_exit 0 memlens run "${selection[@]}" -o large-pages.csv
    expect_verified large-pages.csv
    expect_match large-pages.csv ',fact/page_bytes,.*,65536,'
fi
