#!/usr/bin/env bash
# Usage: extend.sh CMAKE [OPTION...]  A new kernel or kind of memory is its own code and one row.
# shellcheck source=tests/script.sh
source "$(dirname "$0")/../script.sh"
cmake=$1

mkdir source
cp -r "$source_root"/{CMakeLists.txt,analysis,base,cli,cmake,harness,kernels,libmemlens,plots,results,suite} source
echo 'KERNEL(MASK, "mask", 2, STORED, word_masked, "own cpu chip", "out = a and b")' >>source/base/catalogue/kernels.def
echo 'HOST_KIND("heap", PAGEABLE, HOST, heap_operations, "aligned_alloc", .gpu_needs = NEEDS_PAGEABLE_ACCESS)' \
    >>source/base/catalogue/kinds.def
cat >source/harness/memory/host/heap.c <<'END'
#include <stdlib.h>

#include "harness/memory/buffer.h"

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    buffer->host = aligned_alloc(64, (buffer->bytes + 63) / 64 * 64);
    buffer->device = gpu->pageable_access ? buffer->host : NULL;
    return buffer->host ? 0 : error_from_errno(error, "aligned_alloc");
}

static void release(struct buffer *buffer)
{
    free(buffer->host);
}

const struct memory_operations heap_operations = {.allocate = allocate, .release = release};
END
expect_exit 0 "$@" -S source -B build -DMEMLENS_CUDA=OFF -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=None

# A row without its code does not build.
! "$cmake" --build build --target memlens --parallel 2 >out 2>&1 || fail "it built"
expect_match out word_masked
sed -i '/^BOTH_SIDES uint32_t word_of_a/i BOTH_SIDES uint32_t word_masked(struct operands in) { return in.a & in.b; }' \
    source/kernels/bandwidth.h
expect_exit 0 "$cmake" --build build --target memlens --parallel 2
MEMLENS=$PWD/build/memlens

expect_exit 0 memlens run --help
expect_match out ', mask$'
expect_match out ', heap$'
expect_exit 0 memlens list --help
expect_match out '^  mask +out = a and b'
expect_exit 0 memlens list
expect_match out '^bandwidth/mask/agent=gpu/memory=device/hint=persisting/route=ptx/'
expect_match out '^bandwidth/mask/agent=cpu/memory=heap/hint=none/'
expect_match out '^persistence/alternate/agent=gpu/memory=heap/'

expect_exit 0 memlens run --agent cpu --kernel copy,mask --memory pageable,heap --hint none --size 100001 -o run.csv
id=bandwidth/mask/agent=cpu/memory=heap/hint=none/size=100001B/node=near/threads=1
expect_match run.csv ",$id,.*,GB/s,.*,pass,"
memlens compare run.csv run.csv --format csv >out || true
expect_match out "$id,bandwidth,"
need gnuplot
expect_exit 0 memlens report run.csv -o page.html --figures figures
expect_match figures/cpu-kernels.dat '"mask, '
expect_match figures/cpu-memory.dat '"heap, '

# A metric that no figure draws has a table.
expect_no_match page.html 'Other measurements'
sed "\|,$id,|s|,bandwidth,GB/s,|,<b>rate,GB/s,|" run.csv >other.csv
expect_exit 0 memlens report other.csv -o other.html
expect_match other.html '<h2>Other measurements'
expect_match other.html '<td>&lt;b&gt;rate</td><td class=number data-title="Value">[0-9.]+ GB/s'
