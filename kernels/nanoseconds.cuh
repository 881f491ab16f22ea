#ifndef KERNELS_NANOSECONDS_CUH
#define KERNELS_NANOSECONDS_CUH

#include <stdint.h>

// The GPU's wall clock. It ticks every 32 ns on some GPUs and only every microsecond on others.
static __device__ __forceinline__ uint64_t nanoseconds()
{
    uint64_t now;

    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    return now;
}

#endif
