#!/bin/bash
# defects.sh REPRODUCER...: with this toolkit, each expectation agrees with its reproducer.
fraction_ignored=$(realpath "$1")
host_property_lost=$(realpath "$2")
host_range_garbled=$(realpath "$3")
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"

agrees() {
    local reproducer=$1 case_id=$2 source_file=$3 shows=0
    built "$reproducer" >reproduced || shows=$?
    expect_exit 0 memlens run --case "$case_id"
    if [ "$shows" = 0 ]; then
        expect_match reproduced '^fine$'
        expect_match out ",$case_id,.*,pass,"
    else
        expect_match reproduced '^DEFECT'
        expect_match err "^(known|warn): $case_id .*workaround: .*reproducer: $source_file"
        [ -f "$source_root/$source_file" ] || fail "there is no $source_file"
    fi
    expect_exit "$shows" memlens run --case "$case_id" --strict
}

agrees "$fraction_ignored" hint/fraction-is-encoded docs/defects/fraction_ignored.cu
agrees "$host_property_lost" hint/built-on-host docs/defects/host_property_lost.cu
agrees "$host_range_garbled" hint/range-built-on-host docs/defects/host_range_garbled.cu
