/*
 * The bandwidth kernels, as both agents compute them. Arrays hold 32-bit words and arithmetic wraps, so results are
 * exact. The last word may be cut short: it is read zero-extended and written truncated.
 */
#ifndef KERNELS_BANDWIDTH_H
#define KERNELS_BANDWIDTH_H

#include <stdbool.h>
#include <stddef.h>

#include "kernels/pattern.h"

enum kernel {
    KERNEL_READ,   /* sum += a */
    KERNEL_WRITE,  /* out = a value of its index */
    KERNEL_COPY,   /* out = a */
    KERNEL_SCALE,  /* out = 3a */
    KERNEL_ADD,    /* out = a + b */
    KERNEL_TRIAD,  /* out = a + 3b */
    KERNEL_DOT,    /* sum += ab */
    KERNEL_GATHER, /* sum += a, with its rows visited in a scattered order */
    KERNEL_STAGE,  /* sum += a, by way of shared memory */
    KERNEL_MEMCPY,
    KERNEL_MEMSET,
    KERNEL_COUNT
};

enum { SEED_A = 101, SEED_B = 202, KERNEL_SCALAR = 3, MEMSET_BYTE = 0x6B, WRITE_STEP = 0x01000193 };

BOTH_SIDES unsigned kernel_inputs(enum kernel kernel)
{
    if (kernel == KERNEL_WRITE || kernel == KERNEL_MEMSET)
        return 0;
    return kernel == KERNEL_ADD || kernel == KERNEL_TRIAD || kernel == KERNEL_DOT ? 2 : 1;
}

/* A kernel that writes no array gives a sum. */
BOTH_SIDES bool kernel_writes(enum kernel kernel)
{
    return kernel != KERNEL_READ && kernel != KERNEL_DOT && kernel != KERNEL_GATHER && kernel != KERNEL_STAGE;
}

/* Each is read or written once a pass, so this times the size is the bytes moved. */
BOTH_SIDES unsigned kernel_arrays(enum kernel kernel)
{
    return kernel_inputs(kernel) + (kernel_writes(kernel) ? 1u : 0u);
}

/* The word that is stored, or added to the sum. */
BOTH_SIDES uint32_t kernel_result(enum kernel kernel, uint32_t a, uint32_t b, uint64_t index)
{
    switch (kernel) {
    case KERNEL_WRITE:
        return (uint32_t)index * WRITE_STEP + (uint32_t)(index >> 32) + 1u;
    case KERNEL_MEMSET:
        return MEMSET_BYTE * 0x01010101u;
    case KERNEL_SCALE:
        return KERNEL_SCALAR * a;
    case KERNEL_ADD:
        return a + b;
    case KERNEL_TRIAD:
        return a + KERNEL_SCALAR * b;
    case KERNEL_DOT:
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

struct kernel_job {
    enum kernel kernel;
    void *a, *b, *out; /* aligned to 64 bytes */
    uint64_t bytes;    /* of each */
};

/* From the seeds alone, so that a fault in the inputs shows too. */
BOTH_SIDES uint32_t kernel_expected(const struct kernel_job *job, uint64_t index)
{
    uint32_t mask = word_mask(job->bytes, index);

    return kernel_result(job->kernel, pattern(SEED_A, index) & mask, pattern(SEED_B, index) & mask, index);
}

/* Fills word `index` of the inputs, and poisons the output with the complement of what belongs there. */
BOTH_SIDES void kernel_prepare_word(const struct kernel_job *job, uint64_t index)
{
    if (kernel_inputs(job->kernel) > 0)
        word_store(job->a, job->bytes, index, pattern(SEED_A, index));
    if (kernel_inputs(job->kernel) > 1)
        word_store(job->b, job->bytes, index, pattern(SEED_B, index));
    if (kernel_writes(job->kernel))
        word_store(job->out, job->bytes, index, ~kernel_expected(job, index));
}

BOTH_SIDES bool kernel_word_is_wrong(const struct kernel_job *job, uint64_t index)
{
    return word_load(job->out, job->bytes, index) != (kernel_expected(job, index) & word_mask(job->bytes, index));
}

/* What checking a job's output finds. */
struct audit {
    unsigned long long wrong_words, last_wrong_word;
    uint32_t expected_sum; /* of one pass */
};

#endif
