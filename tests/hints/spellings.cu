/* The ways to spell a hint, and ways to hide one. Never run. spellings.txt says what each kernel has. */
#include <cuda/annotated_ptr>

#define KERNEL(name)                                                                                                   \
    extern "C" __global__ void name([[maybe_unused]] int *in, [[maybe_unused]] int *out,                               \
                                    [[maybe_unused]] uint64_t passed, [[maybe_unused]] float share,                    \
                                    [[maybe_unused]] int count)
#define POLICY(name, rest)                                                                                             \
    static __device__ __forceinline__ uint64_t name()                                                                  \
    {                                                                                                                  \
        uint64_t policy;                                                                                               \
        asm("createpolicy.fractional." rest ";" : "=l"(policy));                                                       \
        return policy;                                                                                                 \
    }

POLICY(last, "L2::evict_last.b64 %0, 1.0")
POLICY(first, "L2::evict_first.b64 %0")
POLICY(normal, "L2::evict_normal.b64 %0, 1.0")
POLICY(unchanged, "L2::evict_unchanged.b64 %0, 1.0")
POLICY(halved, "L2::evict_last.L2::evict_first.b64 %0, 0.5")

static __device__ __forceinline__ int load(const int *from, uint64_t policy)
{
    int word;

    asm volatile("ld.global.L2::cache_hint.b32 %0, [%1], %2;" : "=r"(word) : "l"(from), "l"(policy));
    return word;
}

static __device__ __noinline__ int load_in_callee(const int *from, uint64_t policy)
{
    return load(from, policy);
}

// clang-format off
KERNEL(policy_last) { *out = load(in, last()); }
KERNEL(policy_first) { *out = load(in, first()); }
KERNEL(policy_normal) { *out = load(in, normal()); }
KERNEL(policy_unchanged) { *out = load(in, unchanged()); }
KERNEL(policy_half) { *out = load(in, halved()); }
KERNEL(policy_two) { *out = load(in, last()) + load(in + 64, first()) + in[128]; }
KERNEL(constant_last) { *out = load(in, 0x14F0000000000000); } /* as CUTLASS has it */
KERNEL(constant_sixteenth) { *out = load(in, 0x1400000000000000); }
KERNEL(constant_zero) { *out = load(in, 0); }
KERNEL(constant_nonsense) { *out = load(in, 0x0123456789ABCDEF); }
KERNEL(from_argument) { *out = load(in, passed); }
KERNEL(from_memory) { *out = load(in, *reinterpret_cast<uint64_t *>(out + 2)); }
KERNEL(either) { *out = load(in, count ? last() : first()); }
KERNEL(either_or_argument) { *out = load(in, count ? last() : passed); }
KERNEL(operator_ldcs) { *out = __ldcs(in); }
KERNEL(operator_ldlu) { asm volatile("ld.global.lu.b32 %0, [%1];" : "=r"(*out) : "l"(in)); }
KERNEL(operator_ldcg) { *out = __ldcg(in); }
KERNEL(operator_stcs) { asm volatile("st.global.cs.b32 [%0], %1;" ::"l"(out), "r"(count)); }
KERNEL(l1_alone) { asm volatile("ld.global.L1::evict_last.b32 %0, [%1];" : "=r"(*out) : "l"(in)); }
KERNEL(store_last) { asm volatile("st.global.L2::cache_hint.b32 [%0], 1, %1;" ::"l"(out), "l"(last())); }
KERNEL(reduce_last) { asm volatile("red.global.add.L2::cache_hint.u32 [%0], 1, %1;" ::"l"(out), "l"(last())); }
KERNEL(prefetch_last) { asm volatile("prefetch.global.L2::evict_last [%0];" ::"l"(in)); }
KERNEL(demote) { asm volatile("applypriority.global.L2::evict_normal [%0], 128;" ::"l"(in)); }
KERNEL(annotated_store) { *cuda::annotated_ptr<int, cuda::access_property::streaming>(out) = count; }
KERNEL(nothing) {}
// clang-format on

KERNEL(share_at_run_time)
{
    uint64_t policy;

    asm("createpolicy.fractional.L2::evict_last.b64 %0, %1;" : "=l"(policy) : "f"(share));
    *out = load(in, policy);
}

KERNEL(range)
{
    uint64_t policy;

    asm("createpolicy.range.global.L2::evict_last.L2::evict_first.b64 %0, [%1], %2, 1048576;"
        : "=l"(policy)
        : "l"(in), "r"(count));
    *out = load(in, policy);
}

KERNEL(loop)
{
    uint64_t policy = last();
    int sum = 0;

#pragma unroll 1
    for (int i = 0; i < count; i++)
        sum += load(in + i, policy);
    *out = sum;
}

/* Only the first time round has the policy that stands above the load. */
KERNEL(loop_changes)
{
    uint64_t policy = last();
    int sum = 0;

#pragma unroll 1
    for (int i = 0; i < count; i++) {
        sum += load(in + i, policy);
        policy = passed;
    }
    *out = sum;
}

KERNEL(callee_given_two)
{
    *out = load_in_callee(in, last()) + load_in_callee(in + 64, first());
}

KERNEL(on_chip)
{
    __shared__ volatile int tile[64];
    volatile int own[64];

    own[count] = tile[count];
    tile[threadIdx.x] = own[threadIdx.x];
}

KERNEL(async_first)
{
    __shared__ int4 tile;

    asm volatile(
        "cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %2;" ::"r"((unsigned)__cvta_generic_to_shared(&tile)),
        "l"(in), "l"(first()));
}

#if __CUDA_ARCH__ >= 900
#define BULK_LOAD "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"

// clang-format off
KERNEL(bulk_plain) { asm volatile(BULK_LOAD " [%0], [%1], 256, [%0];" ::"r"(count), "l"(in)); }
KERNEL(bulk_last) { asm volatile(BULK_LOAD ".L2::cache_hint [%0], [%1], 256, [%0], %2;" ::"r"(count), "l"(in), "l"(last())); }
KERNEL(bulk_store_first) { asm volatile("cp.async.bulk.global.shared::cta.bulk_group.L2::cache_hint [%1], [%0], 256, %2;" ::"r"(count), "l"(out), "l"(first())); }
KERNEL(bulk_prefetch_last) { asm volatile("cp.async.bulk.prefetch.L2.global.L2::cache_hint [%0], 256, %1;" ::"l"(in), "l"(last())); }
KERNEL(bulk_tensor_first) { asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_hint [%0], [%1, {%0, %0}], [%0], %2;" ::"r"(count), "l"(in), "l"(first())); }
// clang-format on
#endif
