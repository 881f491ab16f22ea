# The .tar.gz works after it is unpacked and moved.
# usage: archive.sh BUILD-FOLDER
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"

expect_exit 0 cpack --config "$1/CPackConfig.cmake" -G TGZ -B packages
tar -xzf packages/memlens-*.tar.gz
mv memlens-*/ "moved prefix"
bash "$source_root/tests/package/installed.sh" "$PWD/moved prefix"
