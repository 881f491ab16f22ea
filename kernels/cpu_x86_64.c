/* A non-temporal load differs from an ordinary one only on write-combined memory, and SSE2 has none. */
#include <immintrin.h>

#include "kernels/cpu.h"

#define FINISH_STREAMING() _mm_sfence()
#define COPY_INTERLEAVED __builtin_cpu_is("intel")

#define LOAD_PAIR(load, type, v, p) ((v)[0] = (VECTOR)load((type *)(p)), (v)[1] = (VECTOR)load((type *)(p) + 1))
#define STORE_PAIR(store, type, p, v) (store((type *)(p), (type)(v)[0]), store((type *)(p) + 1, (type)(v)[1]))

#define NAMED(name) avx512_##name
#define TARGET __attribute__((target("avx512f")))
#define VECTOR_BYTES 64
#define LOAD_STREAMING(v, p) LOAD_PAIR(_mm512_stream_load_si512, __m512i, v, p)
#define STORE_STREAMING(p, v) STORE_PAIR(_mm512_stream_si512, __m512i, p, v)
#include "kernels/cpu_loops.h"

#define NAMED(name) avx2_##name
#define TARGET __attribute__((target("avx2")))
#define VECTOR_BYTES 32
#define LOAD_STREAMING(v, p) LOAD_PAIR(_mm256_stream_load_si256, __m256i, v, p)
#define STORE_STREAMING(p, v) STORE_PAIR(_mm256_stream_si256, __m256i, p, v)
#include "kernels/cpu_loops.h"

#define NAMED(name) sse2_##name
#define TARGET
#define VECTOR_BYTES 16
#define LOAD_STREAMING(v, p) LOAD_PAIR(_mm_load_si128, __m128i, v, p)
#define STORE_STREAMING(p, v) STORE_PAIR(_mm_stream_si128, __m128i, p, v)
#include "kernels/cpu_loops.h"

static bool has_avx512(void)
{
    return __builtin_cpu_supports("avx512f");
}

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2");
}

static const struct cpu_code avx512 = {"avx512", has_avx512, avx512_read, avx512_write, avx512_copy};
static const struct cpu_code avx2 = {"avx2", has_avx2, avx2_read, avx2_write, avx2_copy};
static const struct cpu_code sse2 = {"sse2", NULL, sse2_read, sse2_write, sse2_copy};

const struct cpu_code *const cpu_codes[] = {&avx512, &avx2, &sse2, NULL};
