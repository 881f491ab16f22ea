/*
 * The bandwidth kernels, as both agents compute them. Arrays hold 32-bit words and arithmetic wraps, so results are
 * exact. The last word may be cut short: it is read zero-extended and written truncated.
 */
#ifndef KERNELS_BANDWIDTH_H
#define KERNELS_BANDWIDTH_H

#include <stdbool.h>
#include <stddef.h>

#include "base/catalogue/ids.h"
#include "kernels/pattern.h"
#include "kernels/sides.h"

#ifdef __cplusplus
#define BOTH_SIDES_CONSTANT BOTH_SIDES constexpr
#else
#define BOTH_SIDES_CONSTANT BOTH_SIDES
#endif

enum { SEED_A = 101, SEED_B = 202, KERNEL_SCALAR = 3, MEMSET_BYTE = 0x6B, WRITE_STEP = 0x01000193 };

/* What a kernel makes one word from. */
struct operands {
    uint32_t a, b;
    uint64_t index;
};

BOTH_SIDES uint32_t word_of_a(struct operands in)
{
    return in.a;
}

BOTH_SIDES uint32_t word_of_index(struct operands in)
{
    return (uint32_t)in.index * WRITE_STEP + (uint32_t)(in.index >> 32) + 1u;
}

BOTH_SIDES uint32_t word_scaled(struct operands in)
{
    return KERNEL_SCALAR * in.a;
}

BOTH_SIDES uint32_t word_added(struct operands in)
{
    return in.a + in.b;
}

BOTH_SIDES uint32_t word_of_triad(struct operands in)
{
    return in.a + KERNEL_SCALAR * in.b;
}

BOTH_SIDES uint32_t word_multiplied(struct operands in)
{
    return in.a * in.b;
}

BOTH_SIDES uint32_t word_of_memset(struct operands in)
{
    (void)in;
    return MEMSET_BYTE * 0x01010101u;
}

/* The word that is stored, or added to the sum. */
BOTH_SIDES uint32_t kernel_result(enum kernel kernel, uint32_t a, uint32_t b, uint64_t index)
{
    const struct operands in = {a, b, index};

#define KERNEL(id, name, inputs, output, word, ...)                                                                    \
    if (kernel == KERNEL_##id)                                                                                         \
        return word(in);
#include "base/catalogue/kernels.def"
#undef KERNEL
    return 0;
}

BOTH_SIDES_CONSTANT unsigned kernel_inputs(enum kernel kernel)
{
#define KERNEL(id, name, inputs, ...)                                                                                  \
    if (kernel == KERNEL_##id)                                                                                         \
        return inputs;
#include "base/catalogue/kernels.def"
#undef KERNEL
    return 0;
}

enum { OUTPUT_SUMMED, OUTPUT_STORED };

/* A kernel that writes no array gives a sum. */
BOTH_SIDES_CONSTANT bool kernel_writes(enum kernel kernel)
{
#define KERNEL(id, name, inputs, output, ...)                                                                          \
    if (kernel == KERNEL_##id)                                                                                         \
        return OUTPUT_##output;
#include "base/catalogue/kernels.def"
#undef KERNEL
    return false;
}

/* Each is read or written once a pass, so this times the size is the bytes moved. */
BOTH_SIDES unsigned kernel_arrays(enum kernel kernel)
{
    return kernel_inputs(kernel) + (kernel_writes(kernel) ? 1u : 0u);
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
    bool uniform;      /* all words of an input are the same, so that it compresses */
    /* For the GPU's read, write, copy and triad, with no hint; or NULL. */
    const struct side_plan *sides;
};

BOTH_SIDES uint32_t kernel_input(const struct kernel_job *job, uint32_t seed, uint64_t index)
{
    return pattern(seed, job->uniform ? 0 : index);
}

/* From the seeds alone, so that a fault in the inputs shows too. */
BOTH_SIDES uint32_t kernel_expected(const struct kernel_job *job, uint64_t index)
{
    uint32_t mask = word_mask(job->bytes, index);

    return kernel_result(job->kernel, kernel_input(job, SEED_A, index) & mask, kernel_input(job, SEED_B, index) & mask,
                         index);
}

/* Fills word `index` of the inputs, and poisons the output with the complement of what belongs there. */
BOTH_SIDES void kernel_prepare_word(const struct kernel_job *job, uint64_t index)
{
    if (kernel_inputs(job->kernel) > 0)
        word_store(job->a, job->bytes, index, kernel_input(job, SEED_A, index));
    if (kernel_inputs(job->kernel) > 1)
        word_store(job->b, job->bytes, index, kernel_input(job, SEED_B, index));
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
