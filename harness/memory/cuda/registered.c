/* Pageable memory, pinned afterwards by cudaHostRegister. */
#include "harness/memory/cuda/common.h"

extern const struct memory_operations pageable_operations;

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    RETURN_IF_FAILED(pageable_operations.allocate(buffer, gpu, error));
    RUNTIME_STEP(cudaHostRegister, buffer->host, buffer->bytes, cudaHostRegisterMapped);
    RUNTIME_STEP(cudaHostGetDevicePointer, &buffer->device, buffer->host, 0);
    return 0;
}

static void release(struct buffer *buffer)
{
    if (buffer->host && cudaHostUnregister(buffer->host) != cudaSuccess)
        cudaGetLastError();
    pageable_operations.release(buffer);
}

/* With ATS, registering need not lock the pages. */
static bool may_leave_host(const struct gpu *gpu)
{
    return gpu->pageable_access && gpu->host_page_tables;
}

const struct memory_operations registered_operations = {allocate, release, hold_on_host, may_leave_host};
