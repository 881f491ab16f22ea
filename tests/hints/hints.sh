# shellcheck shell=bash source=tests/script.sh
# Sourced by the tests of `memlens hints`.
. "$(dirname "$0")/../script.sh"
export LC_ALL=C

# listed ARGUMENT...: "kernel access hint" for each line of the CSV, sorted, in the file listed.
listed() {
    expect_exit 0 memlens hints "$@" --format csv
    tail -n +2 out | cut -d, -f2,6,7 | tr , ' ' | sed 's/ *$//' | sort >listed
}

# kernel NAME BODY: a PTX file with one kernel.
kernel() { printf '.version 8.0\n.target sm_90\n.address_size 64\n.visible .entry %s()\n{\n%s\n}\n' "$1" "$2"; }

# shellcheck disable=SC2034 # for the scripts that source this file
last='createpolicy.fractional.L2::evict_last.b64 %p, 1.0;' first='createpolicy.fractional.L2::evict_first.b64 %p;' \
    load='ld.global.L2::cache_hint.b32 %r, [%a], %p;'
