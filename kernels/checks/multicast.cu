#include "kernels/checks/multicast.h"

#include "kernels/checks/launch.cuh"

constexpr unsigned THREADS = 128;

/* The words are read through other addresses later, which takes the fence. */
static __global__ void store_to_all(contents wanted, uint32_t *words, uint32_t count)
{
#if __CUDA_ARCH__ >= 900
    uint32_t index = blockIdx.x * THREADS + threadIdx.x;

    if (index < count)
        asm volatile("multimem.st.relaxed.sys.global.u32 [%0], %1;" ::"l"(words + index),
                     "r"(contents_word(wanted, index))
                     : "memory");
    asm volatile("fence.proxy.alias;" ::: "memory");
#endif
}

cudaError_t multicast_write(contents wanted, uint32_t *words, uint32_t count, cudaStream_t stream)
{
    return launch_kernel(store_to_all, (count + THREADS - 1) / THREADS, THREADS, stream, nullptr, wanted, words, count);
}
