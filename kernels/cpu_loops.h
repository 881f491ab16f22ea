/*
 * The loops of a cpu_code, included once for each instruction set. The including file defines NAMED(name), TARGET,
 * VECTOR_BYTES, and for a pair of vectors `v` at address `p`: LOAD_STREAMING(v, p), STORE_STREAMING(p, v),
 * which are undefined again at the end; and once for all, FINISH_STREAMING() and COPY_INTERLEAVED.
 */
#define VECTOR NAMED(vector)
#define PAIR_BYTES (2 * (size_t)VECTOR_BYTES)

typedef uint32_t VECTOR __attribute__((vector_size(VECTOR_BYTES), may_alias));

static inline TARGET void NAMED(load)(VECTOR pair[2], const char *from, bool streaming)
{
    if (streaming) {
        LOAD_STREAMING(pair, from);
    } else {
        pair[0] = ((const VECTOR *)from)[0];
        pair[1] = ((const VECTOR *)from)[1];
    }
}

static inline TARGET void NAMED(store)(char *to, const VECTOR pair[2], bool streaming)
{
    if (streaming) {
        STORE_STREAMING(to, pair);
    } else {
        ((VECTOR *)to)[0] = pair[0];
        ((VECTOR *)to)[1] = pair[1];
        __asm__ volatile("" ::: "memory"); /* or the compiler may turn the loop into a call of memcpy */
    }
}

static TARGET uint32_t NAMED(read)(const void *from, size_t bytes, bool streaming)
{
    VECTOR sums[2] = {{0}, {0}}, pair[2];
    uint32_t sum = 0;

#pragma GCC unroll 4
    for (size_t at = 0; at < bytes; at += PAIR_BYTES) {
        NAMED(load)(pair, (const char *)from + at, streaming);
        sums[0] += pair[0];
        sums[1] += pair[1];
    }
    sums[0] += sums[1];
    for (unsigned lane = 0; lane < VECTOR_BYTES / 4; lane++)
        sum += sums[0][lane];
    return sum;
}

static TARGET void NAMED(write)(void *to, size_t bytes, uint32_t first_word, bool streaming)
{
    const uint32_t vector_step = (uint32_t)WRITE_STEP * (VECTOR_BYTES / 4);
    VECTOR first = {0};

    for (unsigned lane = 0; lane < VECTOR_BYTES / 4; lane++)
        first[lane] = first_word + lane * WRITE_STEP;

    VECTOR pair[2] = {first, first + vector_step};

#pragma GCC unroll 4
    for (size_t at = 0; at < bytes; at += PAIR_BYTES) {
        NAMED(store)((char *)to + at, pair, streaming);
        pair[0] += 2 * vector_step;
        pair[1] += 2 * vector_step;
    }
    FINISH_STREAMING();
}

/* Hardware prefetchers follow one stream in each 4 KiB, so one core has more in flight if it works on several. */
static TARGET void NAMED(copy)(void *to, const void *from, size_t bytes, bool streaming)
{
    enum { STREAMS = 4, STREAM_BYTES = 4096, SPAN = STREAMS * STREAM_BYTES };
    VECTOR pair[2];
    size_t done = 0;

    for (; streaming && COPY_INTERLEAVED && done + SPAN <= bytes; done += SPAN) {
        for (size_t block = done; block < done + STREAM_BYTES; block += CPU_BLOCK_BYTES) {
            for (size_t start = block; start < block + SPAN; start += STREAM_BYTES) {
                for (size_t at = start; at < start + CPU_BLOCK_BYTES; at += 64)
                    __builtin_prefetch((const char *)from + at + CPU_BLOCK_BYTES);
                for (size_t at = start; at < start + CPU_BLOCK_BYTES; at += PAIR_BYTES) {
                    NAMED(load)(pair, (const char *)from + at, true);
                    NAMED(store)((char *)to + at, pair, true);
                }
            }
        }
    }
#pragma GCC unroll 4
    for (; done < bytes; done += PAIR_BYTES) {
        NAMED(load)(pair, (const char *)from + done, streaming);
        NAMED(store)((char *)to + done, pair, streaming);
    }
    FINISH_STREAMING();
}

#undef VECTOR
#undef PAIR_BYTES
#undef NAMED
#undef TARGET
#undef VECTOR_BYTES
#undef LOAD_STREAMING
#undef STORE_STREAMING
