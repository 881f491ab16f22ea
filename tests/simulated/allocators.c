#include "allocators.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "../driver/wrapper.h"
#include "clock.h"
#include "driver.h"
#include "managed.h"
#include "work.h"

#define PINNING_BYTES_A_SECOND 4e9

void spend_allocations(double allocations, size_t bytes, int place)
{
    double pinning = place == HOST ? (double)bytes / PINNING_BYTES_A_SECOND : 0;

    spend(PACE_DRIVER, current_gpu(), allocations * (described[current_gpu()].allocation_us * 1e-6 + pinning));
}

static void destroy(struct block *block)
{
    work_wait_for_all();
    storage_give_back(&block->storage);
    block_remove(block);
}

CUresult hand_out(void *address, struct block wanted)
{
    struct block *block = block_add(wanted);

    if (!block || (block->type == BLOCK_MANAGED && !managed_start(block)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    memcpy(address, &block->address, sizeof block->address);
    return CUDA_SUCCESS;
}

static CUresult allocate(void *address, struct block wanted)
{
    if (!current_context())
        return CUDA_ERROR_INVALID_CONTEXT;
    if (!wanted.bytes)
        return CUDA_ERROR_INVALID_VALUE;
    if (!storage_take(&wanted.storage, wanted.bytes, block_place(&wanted)))
        return CUDA_ERROR_OUT_OF_MEMORY;
    return hand_out(address, wanted);
}

static CUresult allocate_plain(void *address, size_t bytes, enum block_type type)
{
    spend_allocations(1, bytes, type == BLOCK_PINNED ? HOST : current_gpu());
    return allocate(address, (struct block){.bytes = bytes, .type = type, .gpu = current_gpu()});
}

/* NULL unless an allocation starts there. */
static struct block *allocation_at(const void *address)
{
    struct block *block = block_at(address);

    return block && block->address == address && !block->handle ? block : NULL;
}

static CUresult free_to_pool(struct block *block)
{
    CUmemoryPool pool = block->pool;

    pool->used -= block->bytes;
    pool->reserved = MAX(pool->used, MIN(pool->reserved, pool->threshold));
    spend_allocations(0.02, 0, block->gpu);
    destroy(block);
    return CUDA_SUCCESS;
}

static CUresult free_plain(const void *address, bool on_host)
{
    struct block *block = allocation_at(address);

    if (block && block->pool && !on_host)
        return free_to_pool(block);
    if (!block || !block->storage.bytes || block->opened || (block->type == BLOCK_PINNED) != on_host)
        return invalid_unless(!address);
    spend_allocations(0.8, block->bytes, block_place(block));
    destroy(block);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    return allocate_plain(address, bytes, BLOCK_DEVICE);
}

CUresult cuMemFree(CUdeviceptr address)
{
    return free_plain((void *)address, false);
}

CUresult cuMemFreeHost(void *address)
{
    return free_plain(address, true);
}

CUresult cuMemHostRegister(void *address, size_t bytes, unsigned flags)
{
    if (block_at(address) || block_at((char *)address + bytes - 1))
        return CUDA_ERROR_INVALID_VALUE;
    spend_allocations(1, bytes, HOST);
    return hand_out(&address, (struct block){address, address, bytes, BLOCK_PINNED, .gpu = current_gpu()});
}

cudaError_t cudaMalloc(void **address, size_t bytes)
{
    *address = NULL;
    return RUNTIME(bytes ? entry.cuMemAlloc((CUdeviceptr *)address, bytes) : CUDA_SUCCESS);
}

cudaError_t cudaMallocManaged(void **address, size_t bytes, unsigned flags)
{
    return RUNTIME(allocate_plain(address, bytes, BLOCK_MANAGED));
}

cudaError_t cudaHostAlloc(void **address, size_t bytes, unsigned flags)
{
    bool refused = (flags & cudaHostAllocWriteCombined) && fault("no-combining");

    return RUNTIME(refused ? CUDA_ERROR_OUT_OF_MEMORY : allocate_plain(address, bytes, BLOCK_PINNED));
}

cudaError_t cudaMallocHost(void **address, size_t bytes)
{
    return cudaHostAlloc(address, bytes, 0);
}

cudaError_t cudaFree(void *address)
{
    return RUNTIME(entry.cuMemFree((CUdeviceptr)address));
}

cudaError_t cudaFreeHost(void *address)
{
    return RUNTIME(entry.cuMemFreeHost(address));
}

cudaError_t cudaHostRegister(void *address, size_t bytes, unsigned flags)
{
    return RUNTIME(entry.cuMemHostRegister(address, bytes, flags));
}

cudaError_t cudaHostUnregister(void *address)
{
    struct block *block = allocation_at(address);

    if (!block || block->storage.bytes)
        return RUNTIME(CUDA_ERROR_INVALID_VALUE);
    spend_allocations(0.5, block->bytes, HOST);
    destroy(block);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    *device = host;
    return RUNTIME(invalid_unless(block_at(host) && block_at(host)->type == BLOCK_PINNED));
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *total_bytes = bytes_in(current_gpu());
    *free_bytes = bytes_free(current_gpu());
    return RUNTIME(CUDA_SUCCESS);
}

/* Pools. */

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    bool on_device = properties->location.type == cudaMemLocationTypeDevice;

    if (!on_device && properties->location.type != cudaMemLocationTypeHostNuma)
        return RUNTIME(CUDA_ERROR_INVALID_VALUE);
    *pool = calloc(1, sizeof **pool);
    if (!*pool)
        return RUNTIME(CUDA_ERROR_OUT_OF_MEMORY);
    (*pool)->properties = *properties;
    (*pool)->open_to[on_device ? properties->location.id : HOST] = true;
    spend_allocations(0.2, 0, current_gpu());
    return RUNTIME(CUDA_SUCCESS);
}

/* One that still has allocations lives on. */
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    spend_allocations(0.8, 0, current_gpu());
    if (!pool->used)
        free(pool);
    return RUNTIME(CUDA_SUCCESS);
}

static struct block block_of_pool(CUmemoryPool pool, size_t bytes)
{
    bool on_device = pool->properties.location.type == cudaMemLocationTypeDevice;
    enum block_type type = pool->properties.allocType != cudaMemAllocationTypePinned ? BLOCK_MANAGED
                           : on_device                                               ? BLOCK_DEVICE
                                                                                     : BLOCK_PINNED;

    return (struct block){
        .bytes = bytes, .type = type, .gpu = on_device ? pool->properties.location.id : current_gpu(), .pool = pool};
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    struct block wanted = block_of_pool(pool, bytes);
    cudaError_t result = RUNTIME(allocate(address, wanted));

    pool->used += result ? 0 : bytes;
    spend_allocations(pool->used > pool->reserved ? 1.5 : 0.02, bytes, block_place(&wanted));
    pool->reserved = MAX(pool->reserved, pool->used);
    return result;
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream)
{
    return cudaFree(address);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes)
{
    pool->reserved = MAX(pool->used, MIN(pool->reserved, bytes));
    return RUNTIME(CUDA_SUCCESS);
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    if (attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD)
        pool->threshold = *(uint64_t *)value;
    return invalid_unless(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return RUNTIME(entry.cuMemPoolSetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    *(uint64_t *)value = pool->reserved;
    return RUNTIME(invalid_unless(attribute == cudaMemPoolAttrReservedMemCurrent));
}

/* The runtime's struct has the driver's layout. */
CUresult grant_access(bool open_to[PLACES], int holder, const CUmemAccessDesc *access, size_t count)
{
    FOR_EACH (const CUmemAccessDesc, one, access, count) {
        int place = one->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? one->location.id : HOST;

        if (place != holder && holder != HOST && !can_be_peers(place, holder))
            return CUDA_ERROR_INVALID_DEVICE;
        open_to[place] = one->flags != CU_MEM_ACCESS_FLAGS_PROT_NONE;
    }
    spend_allocations(0.5, 0, holder);
    return CUDA_SUCCESS;
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *access, size_t count)
{
    struct block any = block_of_pool(pool, 0);

    return RUNTIME(grant_access(pool->open_to, block_place(&any), (const CUmemAccessDesc *)access, count));
}

/* Sharing. What travels is the place in the shared file, as plain bytes or in a file of its own. */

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

cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t *handle, void *address)
{
    return RUNTIME(export_storage(handle, address));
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
    destroy(block);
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
