/* Seeded test data, computed alike on the host and on the device. */
#ifndef KERNELS_PATTERN_H
#define KERNELS_PATTERN_H

#include <stdint.h>

#ifdef __CUDACC__
#define BOTH_SIDES static inline __host__ __device__
#else
#define BOTH_SIDES static inline
#endif

/* A hash in which every bit of the index and the seed affects every bit of the result. */
BOTH_SIDES uint32_t scramble(uint32_t seed, uint64_t index)
{
    uint32_t bits = (uint32_t)index * 0x9E3779B1u + (uint32_t)(index >> 32) * 0x7FEB352Du + seed * 0x846CA68Bu;

    bits = (bits ^ (bits >> 16)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15)) * 0x846CA68Bu;
    return bits ^ (bits >> 16);
}

/* Odd, so that no element, and no product of two, can drop out of a sum unnoticed. */
BOTH_SIDES uint32_t pattern(uint32_t seed, uint64_t index)
{
    return scramble(seed, index) | 1u;
}

/* Evenly spread over 0 to count - 1. */
BOTH_SIDES uint32_t scramble_below(uint32_t seed, uint64_t index, uint32_t count)
{
    return (uint32_t)(((uint64_t)scramble(seed, index) * count) >> 32);
}

#endif
