/* For tests whose made-up device memory is the host's. */
#include <cuda_runtime_api.h>
#include <string.h>

#include "checks/stage.h"

FAKE(cudaMemset);
cudaError_t __wrap_cudaMemset(void *memory, int value, size_t bytes)
{
    memset(memory, value, bytes);
    return cudaSuccess;
}

FAKE(cudaMemcpy);
cudaError_t __wrap_cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind direction)
{
    (void)direction;
    memcpy(to, from, bytes);
    return cudaSuccess;
}
