# What Triton leaves in its cache. It compiles without a GPU.
# shellcheck shell=bash source=tests/hints/hints.sh
. "$(dirname "$0")/hints.sh"
need cuobjdump nvdisasm
[ -n "${MEMLENS_TRITON:-}" ] || skip "MEMLENS_TRITON names no Python that has Triton"

cat >kernels.py <<'END'
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def add_table(table, x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    hot = tl.load(table + at % 4096, eviction_policy="evict_last")
    once = tl.load(x + at, mask=at < n, eviction_policy="evict_first")
    tl.store(out + at, hot + once, mask=at < n, cache_modifier=".cs")


@triton.jit
def plain_copy(table, x, out, n, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(out + at, tl.load(x + at))


signature = {"table": "*fp32", "x": "*fp32", "out": "*fp32", "n": "i32", "BLOCK": "constexpr"}
for kernel in add_table, plain_copy:
    for architecture in 80, 90, 100:
        source = triton.compiler.ASTSource(kernel, signature, {"BLOCK": 128})
        triton.compile(source, target=GPUTarget("cuda", architecture, 32))
END
TRITON_CACHE_DIR=cache expect_exit 0 "$MEMLENS_TRITON" kernels.py

listed cache
diff - <(uniq -c listed | sed 's/^ *//') <<'END'
6 add_table load persisting
6 add_table load streaming
6 add_table store streaming
6 plain_copy load none
6 plain_copy store none
END
expect_equal "$(grep -c ",store,streaming,1,.*/kernels.py,$(grep -n '"\.cs"' kernels.py | cut -d: -f1)," out)" 6
expect_exit 0 memlens hints cache --expect 'add_*=evict_last' --expect=add_table:{0=evict_last,1=evict_first,2=streaming}
expect_exit 1 memlens hints cache --expect '*=evict_last' --expect add_table:1=evict_last
expect_match out '^FAIL add_table:1=evict_last: found in 0 of 6'
