/* cudaHostAlloc, cached or write-combined. */
#include "harness/memory/cuda/common.h"

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    unsigned flags = cudaHostAllocMapped | (buffer->kind->write_combined ? cudaHostAllocWriteCombined : 0);

    (void)gpu;
    RUNTIME_STEP(cudaHostAlloc, &buffer->host, buffer->bytes, flags);
    RUNTIME_STEP(cudaHostGetDevicePointer, &buffer->device, buffer->host, 0);
    return 0;
}

static void release(struct buffer *buffer)
{
    cudaFreeHost(buffer->host);
}

const struct memory_operations pinned_operations = {.allocate = allocate, .release = release};
