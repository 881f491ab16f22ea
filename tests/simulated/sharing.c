/* Memory that processes share. What travels is the place in the shared file, as plain bytes or in a file of its own. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "allocators.h"
#include "driver.h"

CUresult export_bytes(void *descriptor, const void *bytes, size_t count)
{
    int file = *(int *)descriptor = memfd_create("memlens-handle", MFD_CLOEXEC);

    return invalid_unless(write(file, bytes, count) == (ssize_t)count);
}

bool import_bytes(void *descriptor, void *bytes, size_t count)
{
    return pread((int)(intptr_t)descriptor, bytes, count, 0) == (ssize_t)count;
}

static CUresult export_storage(void *handle, const void *address)
{
    const struct block *block = allocation_at(address);

    if (!block || block->type != BLOCK_DEVICE)
        return CUDA_ERROR_INVALID_VALUE;

    struct storage lent = block->storage;
    lent.borrowed = true;
    memcpy(handle, &lent, sizeof lent);
    return CUDA_SUCCESS;
}

/* Each import gets an address of its own. */
static CUresult import_storage(void *address, const void *handle, CUmemoryPool pool)
{
    struct storage storage;

    memcpy(&storage, handle, sizeof storage);
    spend_allocations(1, 0, current_gpu());
    if (pool)
        pool->used += storage.bytes;
    return hand_out(address, (struct block){NULL, NULL, storage.bytes, BLOCK_DEVICE, storage, storage.place,
                                            .opened = !pool, .pool = pool});
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address)
{
    return export_storage(handle, (void *)address);
}

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *address)
{
    return RUNTIME(entry.cuIpcGetMemHandle((CUipcMemHandle *)handle, (CUdeviceptr)address));
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned flags)
{
    return import_storage(address, &handle, NULL);
}

cudaError_t cudaIpcOpenMemHandle(void **address, cudaIpcMemHandle_t handle, unsigned flags)
{
    CUipcMemHandle same;

    memcpy(&same, &handle, sizeof same);
    return RUNTIME(entry.cuIpcOpenMemHandle((CUdeviceptr *)address, same, flags));
}

cudaError_t cudaIpcCloseMemHandle(void *address)
{
    struct block *block = allocation_at(address);

    if (!block || !block->opened)
        return RUNTIME(CUDA_ERROR_INVALID_VALUE);
    block_destroy(block);
    return cudaSuccess;
}

cudaError_t cudaMemPoolExportToShareableHandle(void *descriptor, cudaMemPool_t pool,
                                               enum cudaMemAllocationHandleType type, unsigned flags)
{
    return RUNTIME(pool->properties.handleTypes & type
                       ? export_bytes(descriptor, &pool->properties, sizeof pool->properties)
                       : CUDA_ERROR_INVALID_VALUE);
}

cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t *pool, void *descriptor,
                                                 enum cudaMemAllocationHandleType type, unsigned flags)
{
    struct cudaMemPoolProps properties;

    return import_bytes(descriptor, &properties, sizeof properties) ? cudaMemPoolCreate(pool, &properties)
                                                                    : RUNTIME(CUDA_ERROR_INVALID_VALUE);
}

cudaError_t cudaMemPoolExportPointer(struct cudaMemPoolPtrExportData *handle, void *address)
{
    return RUNTIME(export_storage(handle, address));
}

cudaError_t cudaMemPoolImportPointer(void **address, cudaMemPool_t pool, struct cudaMemPoolPtrExportData *handle)
{
    return RUNTIME(import_storage(address, handle, pool));
}
