/* cudaMalloc on another GPU, with peer access enabled. */
#include "harness/memory/cuda/common.h"

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    cudaError_t enabled = cudaDeviceEnablePeerAccess(gpu->peer, 0);

    if (enabled == cudaErrorPeerAccessAlreadyEnabled)
        cudaGetLastError();
    else
        RETURN_IF_FAILED(memory_status(error, "cudaDeviceEnablePeerAccess", enabled));

    buffer->ordinal = gpu->peer;
    RUNTIME_STEP(cudaSetDevice, gpu->peer);

    cudaError_t allocated = cudaMalloc(&buffer->device, buffer->bytes);

    RUNTIME_STEP(cudaSetDevice, gpu->ordinal);
    return memory_status(error, "cudaMalloc", allocated);
}

const struct memory_operations peer_operations = {.allocate = allocate, .release = device_release};
