# The .deb asks only for the system's own libraries, and its program runs.
# usage: debian.sh BUILD-FOLDER
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
grep -q '^set(CPACK_GENERATOR .*DEB' "$1/CPackConfig.cmake" || skip "a .deb takes dpkg-shlibdeps and file"

expect_exit 0 cpack --config "$1/CPackConfig.cmake" -G DEB -B packages
dpkg-deb --field packages/memlens-*.deb Depends >depends
expect_match depends 'libc6 \(>= '
expect_no_match depends 'benchmark|hwloc|cuda|nvidia'

dpkg-deb --extract packages/memlens-*.deb root
expect_exit 0 root/usr/bin/memlens run --filter '^fact/'
expect_match out ',fact/complete,'
