# libmemlens exports what its header declares and nothing else, and needs only the C library.
# shellcheck shell=bash source=tests/script.sh
. "$(dirname "$0")/../script.sh"
shared=$1 static=$2

# exports READELF-OPTION FILE
exports() { "${READELF:-readelf}" --wide "$@" | awk '$5 ~ /^(GLOBAL|WEAK|UNIQUE)$/ && $7 != "UND" { print $8 }' | sort -u; }

tr '\n' ' ' <"$source_root/libmemlens/include/memlens.h" | sed 's/#define MEMLENS_API//' | grep -oE 'MEMLENS_API [^(]*\(' |
    grep -oE 'memlens_[a-z0-9_]+\($' | tr -d '(' | sort -u >declared
expect_match declared '^memlens_classify$'
expect_equal "$(exports --dyn-syms "$shared")" "$(cat declared)"
expect_equal "$(exports --syms "$static")" "$(cat declared)"

"${READELF:-readelf}" --dynamic "$shared" >dynamic
expect_match dynamic 'SONAME.*\[libmemlens\.so\.[0-9]+\]'
expect_match dynamic 'NEEDED.*\[libc\.so'
expect_equal "$(grep NEEDED dynamic | grep -Ev '\[(lib(c|m|dl|pthread)\.so|ld-linux)')" ""

# The driver is opened at run time; the CUDA runtime, hwloc and C++ are not used at all.
"${READELF:-readelf}" --wide --syms "$static" | awk '$7 == "UND" { print $8 }' >undefined
expect_match undefined '^dlopen$'
expect_no_match undefined '^(cu[A-Z]|_*cuda|hwloc_|_Z)'
