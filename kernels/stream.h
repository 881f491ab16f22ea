/*
 * The bandwidth kernels, as both agents compute them. Arrays hold 32-bit words and arithmetic wraps, so results are
 * exact. The last word may be cut short: it is read zero-extended and written truncated.
 */
#ifndef KERNELS_STREAM_H
#define KERNELS_STREAM_H

#include <stdbool.h>
#include <stddef.h>

#include "kernels/pattern.h"

enum stream_kernel {
    STREAM_READ,   /* sum += a */
    STREAM_WRITE,  /* out = a value of its index */
    STREAM_COPY,   /* out = a */
    STREAM_SCALE,  /* out = 3a */
    STREAM_ADD,    /* out = a + b */
    STREAM_TRIAD,  /* out = a + 3b */
    STREAM_DOT,    /* sum += ab */
    STREAM_GATHER, /* sum += a, with its rows visited in a scattered order */
    STREAM_STAGE,  /* sum += a, by way of shared memory */
    STREAM_MEMCPY,
    STREAM_MEMSET,
    STREAM_KERNEL_COUNT
};

enum { SEED_A = 101, SEED_B = 202, STREAM_SCALAR = 3, MEMSET_BYTE = 0x6B, WRITE_STEP = 0x01000193 };

BOTH_SIDES unsigned stream_inputs(enum stream_kernel kernel)
{
    if (kernel == STREAM_WRITE || kernel == STREAM_MEMSET)
        return 0;
    return kernel == STREAM_ADD || kernel == STREAM_TRIAD || kernel == STREAM_DOT ? 2 : 1;
}

/* A kernel that writes no array gives a sum. */
BOTH_SIDES bool stream_writes(enum stream_kernel kernel)
{
    return kernel != STREAM_READ && kernel != STREAM_DOT && kernel != STREAM_GATHER && kernel != STREAM_STAGE;
}

/* Each is read or written once a pass, so this times the size is the bytes moved. */
BOTH_SIDES unsigned stream_arrays(enum stream_kernel kernel)
{
    return stream_inputs(kernel) + (stream_writes(kernel) ? 1u : 0u);
}

/* The word that is stored, or added to the sum. */
BOTH_SIDES uint32_t stream_result(enum stream_kernel kernel, uint32_t a, uint32_t b, uint64_t index)
{
    switch (kernel) {
    case STREAM_WRITE:
        return (uint32_t)index * WRITE_STEP + (uint32_t)(index >> 32) + 1u;
    case STREAM_MEMSET:
        return MEMSET_BYTE * 0x01010101u;
    case STREAM_SCALE:
        return STREAM_SCALAR * a;
    case STREAM_ADD:
        return a + b;
    case STREAM_TRIAD:
        return a + STREAM_SCALAR * b;
    case STREAM_DOT:
        return a * b;
    default:
        return a;
    }
}

BOTH_SIDES uint64_t word_count(uint64_t bytes)
{
    return (bytes + 3) / 4;
}

/* The bits of word `index` that lie inside the array. */
BOTH_SIDES uint32_t word_mask(uint64_t bytes, uint64_t index)
{
    return index < bytes / 4 ? ~0u : (1u << bytes % 4 * 8) - 1;
}

BOTH_SIDES uint32_t word_load(const void *array, uint64_t bytes, uint64_t index)
{
    uint32_t word = 0;

    if (index < bytes / 4)
        return ((const uint32_t *)array)[index];
    for (unsigned byte = 0; byte < bytes % 4; byte++)
        word |= (uint32_t)((const uint8_t *)array)[index * 4 + byte] << byte * 8;
    return word;
}

BOTH_SIDES void word_store(void *array, uint64_t bytes, uint64_t index, uint32_t word)
{
    if (index < bytes / 4)
        ((uint32_t *)array)[index] = word;
    else
        for (unsigned byte = 0; byte < bytes % 4; byte++)
            ((uint8_t *)array)[index * 4 + byte] = (uint8_t)(word >> byte * 8);
}

struct stream_job {
    enum stream_kernel kernel;
    void *a, *b, *out; /* aligned to 64 bytes */
    uint64_t bytes;    /* of each */
};

/* From the seeds alone, so that a fault in the inputs shows too. */
BOTH_SIDES uint32_t stream_expected(const struct stream_job *job, uint64_t index)
{
    uint32_t mask = word_mask(job->bytes, index);

    return stream_result(job->kernel, pattern(SEED_A, index) & mask, pattern(SEED_B, index) & mask, index);
}

/* Fills word `index` of the inputs, and poisons the output with the complement of what belongs there. */
BOTH_SIDES void stream_prepare_word(const struct stream_job *job, uint64_t index)
{
    if (stream_inputs(job->kernel) > 0)
        word_store(job->a, job->bytes, index, pattern(SEED_A, index));
    if (stream_inputs(job->kernel) > 1)
        word_store(job->b, job->bytes, index, pattern(SEED_B, index));
    if (stream_writes(job->kernel))
        word_store(job->out, job->bytes, index, ~stream_expected(job, index));
}

BOTH_SIDES bool stream_word_is_wrong(const struct stream_job *job, uint64_t index)
{
    return word_load(job->out, job->bytes, index) != (stream_expected(job, index) & word_mask(job->bytes, index));
}

/* What checking a job's output finds. */
struct audit {
    unsigned long long wrong_words, last_wrong_word;
    uint32_t expected_sum; /* of one pass */
};

#endif
