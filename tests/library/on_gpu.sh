#!/usr/bin/env bash
# Usage: on_gpu.sh behaviour|example|sides|sanitized|pytorch|command PATH
what=$1 path=$(realpath "$2")
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"
need_gpu

case $what in
behaviour)
    # Blocks in malloc's per-thread cache would count as in use.
    GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "$path"
    ;;
example)
    expect_exit 0 "$path"
    cat out
    expect_match out '^before: [01]\.[0-9]+ .* in L2'
    ! grep -q 'setting is faster' out || expect_match out '^after: [01]\.[0-9]+ .* in L2'
    ;;
sides)
    expect_exit 0 "$path"
    cat out
    ! grep -q '^no map' out || skip "$(cat out)"
    expect_match out '^near: [0-9]+ GB/s, sum [1-9]'
    expect_equal "$(sed -n 's/^near: .*sum //p' out)" "$(sed -n 's/^ordinary: .*sum //p' out)"
    ;;
sanitized)
    command -v compute-sanitizer >/dev/null || skip "compute-sanitizer is not installed"
    compute-sanitizer --leak-check full "$path" >out 2>err || true
    cat out
    ! grep -q 'not supported' out || skip "compute-sanitizer does not support this device"
    expect_match out '^before: '
    expect_match out 'ERROR SUMMARY: 0 errors'
    ;;
pytorch)
    python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("torch"))' || skip "PyTorch is not installed"
    # The package as a wheel has it, with this build's library.
    cp -r "$source_root/libmemlens/python/memlens" .
    cp "$path" memlens/libmemlens.so
    export PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1
    expect_exit 0 python3 "$source_root/examples/embedding.py"
    cat out
    expect_match out '^after: [01]\.[0-9]+ .* in L2'
    if python3 -c 'import cupy, pytest' 2>/dev/null; then
        python3 -m pytest -p no:cacheprovider "$source_root/libmemlens/python/tests/on_gpu.py"
    fi
    ;;
command)
    expect_exit 0 "$path" tune --hot 0.3L2 --traffic 10L2 -o tune.csv
    cat out
    expect_match out '<- as it is'
    expect_match out '^Ranks are by speed'
    expect_no_match out '(persisting hot set|both) +[0-9][^<]*$'
    expect_match out '^(Change nothing: |Confirmed in fresh runs: )'
    ! grep -q '^Confirmed' out || expect_match out 'median over 7 placements'
    expect_match tune.csv ',persistence/tune/sweep/size=0.3L2/traffic=10L2/chosen,4,'
    expect_exit 2 "$path" tune --hot 0.3L2 -o tune.csv
    expect_exit 3 "$path" fleet tune.csv # it opens, but one card is no fleet
    expect_no_match out unfinished
    ;;
esac
