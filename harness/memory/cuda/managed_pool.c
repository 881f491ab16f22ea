/* Managed memory from the stream-ordered allocator, which CUDA 13 added. */
#include "harness/memory/cuda/common.h"

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
#if CUDART_VERSION >= 13000
    struct cudaMemLocation device = {.type = cudaMemLocationTypeDevice, .id = gpu->ordinal};

    return pool_allocate(buffer, cudaMemAllocationTypeManaged, device, error);
#else
    (void)buffer;
    (void)gpu;
    return error_set(error, "managed pools need CUDA 13");
#endif
}

const struct memory_operations managed_pool_operations = {allocate, pool_release, .settle = managed_settle};
