/* Ways from an argument to an access. Never run. arguments.txt has the verdict that each kernel must get. */
#include <cassert>
#include <cstdint>
#include <cstdio>

#define KERNEL extern "C" __global__ void
#define LANE threadIdx.x

static __device__ __forceinline__ int keep(const void *from)
{
    int byte;

    asm volatile("ld.global.L2::cache_hint.u8 %0, [%1], %2;" : "=r"(byte) : "l"(from), "l"(0x14F0000000000000));
    return byte;
}

static __device__ __noinline__ int total(const int *from, int count)
{
    int sum = 0;

    for (int i = 0; i < count; i++)
        sum += from[i];
    return sum;
}

static __device__ __noinline__ void put(int *to, int word)
{
    to[LANE] = word;
}

static __device__ __noinline__ void relay(int word, int *to)
{
    put(to + 1, word);
}

struct Job {
    int count;
    const int *table;
    int *out;
};

__device__ int counter;

// clang-format off
KERNEL sound(const int *table, const int *in, int *out) { out[LANE] = keep(table + in[LANE]); }
KERNEL other_pointer(const int *table, const int *in, int *out) { out[LANE] = table[keep(in + LANE)]; }
KERNEL strided(const int *table, int *out, long step, long n) { for (long i = LANE; i < n; i += 32) out[i / step] = keep(table + i * step); }
KERNEL byte_offset(const char *table, int *out, size_t at) { out[LANE] = keep(table + at + LANE); }
KERNEL byte_lookup(const char *table, int *out, const size_t *at) { out[LANE] = keep(table + at[LANE]); }
KERNEL either(const int *a, const int *b, int *out) { *out = keep(a) + (LANE % 2 ? a : b)[1]; }
KERNEL aligned(const int *table, int *out) { *out = keep(table) + *(const int *)(((uintptr_t)table + 63) & ~uintptr_t{63}); }
KERNEL lost_in_call(const int *table, int *out, int n) { *out = total(table, n) + keep(table + n); }
KERNEL sound_calls(const int *table, const int *in, int *out, int n) { relay(total(in, n) + keep(table + n), out); }
KERNEL in_struct(Job job) { job.out[LANE] = keep(job.table + job.count); }
KERNEL from_memory(const int *const *tables, int *out) { *out = keep(tables[LANE]); }
KERNEL beside_memory(const int *table, int **outs) { *outs[LANE] = keep(table); }
KERNEL to_variable(const int *table) { counter = keep(table); }
KERNEL prints(const int *table, int n) { assert(n); printf("%d\n", keep(table)); }
KERNEL store_no_allocate(int *out) { asm volatile("st.global.L1::no_allocate.b32 [%0], 1;" ::"l"(out)); }
// clang-format on

/* ptxas guards both the sum and the load, with other work between them. */
KERNEL optional(const int *table, const int *bias, int *out)
{
    const int *own = bias ? bias + LANE : nullptr;
    int sum = keep(table + LANE);

    if (own)
        sum += *own;
    out[LANE] = sum;
}

KERNEL tail_alone(const int *table, int *out, int count)
{
    int sum = keep(table + count - 1);

    for (int i = LANE; i < count / 4; i += 32)
        sum += __ldg(reinterpret_cast<const int4 *>(table) + i).w;
    out[LANE] = sum;
}

/* The tail's address is a sum of two 64-bit arguments. */
KERNEL tail_of_bytes(const char *table, int *out, size_t count)
{
    int sum = keep(table + count - 1);

    for (size_t i = LANE; i < count / 4; i += 32)
        sum += __ldg(reinterpret_cast<const int *>(table) + i);
    out[LANE] = sum;
}

#if __CUDA_ARCH__ >= 1000 && __CUDACC_VER_MAJOR__ >= 13
KERNEL two_qualifiers(const uint64_t *in, uint64_t *out)
{
    uint64_t w[4];

    asm volatile("ld.global.L1::no_allocate.L2::evict_normal.v4.b64 {%0, %1, %2, %3}, [%4];"
                 : "=l"(w[0]), "=l"(w[1]), "=l"(w[2]), "=l"(w[3])
                 : "l"(in));
    *out = w[0] + w[1] + w[2] + w[3];
}
#endif
