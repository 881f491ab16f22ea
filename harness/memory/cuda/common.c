#include "harness/memory/cuda/common.h"

int memory_status(struct error *error, const char *call, cudaError_t result)
{
    if (result == cudaSuccess)
        return 0;
    cudaGetLastError();
    error_set(error, "%s: %s", call, cudaGetErrorName(result));
    return result == cudaErrorMemoryAllocation ? MEMORY_NO_ROOM : -1;
}
