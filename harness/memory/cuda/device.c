/* cudaMalloc. */
#include "harness/memory/cuda/common.h"

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    (void)gpu;
    RUNTIME_STEP(cudaMalloc, &buffer->device, buffer->bytes);
    return 0;
}

void device_release(struct buffer *buffer)
{
    cudaFree(buffer->device);
}

const struct memory_operations device_operations = {.allocate = allocate, .release = device_release};
