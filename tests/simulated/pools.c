/* The stream-ordered allocator. A pool only counts what it reserves: each allocation has storage of its own. */
#include <stdlib.h>
#include <sys/param.h>

#include "allocators.h"
#include "clock.h"
#include "driver.h"
#include "work.h"

static CUmemoryPool pools, default_pools[GPUS_MOST][2], current_pools[GPUS_MOST];

/* Queued work may still use a block that has been freed. */
static struct freed {
    struct block *block;
    double time;
    struct freed *next;
} * freed;

void pools_notice_wait(void)
{
    for (struct freed **link = &freed, *one; (one = *link);) {
        if (one->time > clock_now()) {
            link = &one->next;
            continue;
        }
        storage_give_back(&one->block->storage);
        block_remove(one->block);
        *link = one->next;
        free(one);
    }
    for (CUmemoryPool pool = pools; pool; pool = pool->next)
        if (pool->reserved > MAX(pool->used, pool->threshold))
            pool->reserved = MAX(pool->used, pool->threshold);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const struct cudaMemPoolProps *properties)
{
    bool on_device = properties->location.type == cudaMemLocationTypeDevice;

    if (!on_device && properties->location.type != cudaMemLocationTypeHostNuma)
        return RUNTIME(CUDA_ERROR_INVALID_VALUE);
    *pool = malloc(sizeof **pool);
    if (!*pool)
        return RUNTIME(CUDA_ERROR_OUT_OF_MEMORY);
    **pool = (struct CUmemPoolHandle_st){*properties, .next = pools};
    (*pool)->open_to[on_device ? properties->location.id : HOST] = true;
    pools = *pool;
    spend_allocations(0.2, 0, current_gpu());
    return RUNTIME(CUDA_SUCCESS);
}

/* One that still has allocations lives on. */
cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool)
{
    CUmemoryPool *link = &pools;

    spend_allocations(0.8, 0, current_gpu());
    while (*link != pool)
        link = &(*link)->next;
    if (!pool->used) {
        *link = pool->next;
        free(pool);
    }
    return RUNTIME(CUDA_SUCCESS);
}

static cudaError_t default_pool(cudaMemPool_t *pool, int gpu, enum cudaMemAllocationType type)
{
    const struct cudaMemPoolProps properties = {type, .location = {.type = cudaMemLocationTypeDevice, .id = gpu}};
    CUmemoryPool *kept = &default_pools[gpu][type != cudaMemAllocationTypePinned];
    cudaError_t result = *kept ? cudaSuccess : cudaMemPoolCreate(kept, &properties);

    *pool = *kept;
    return result;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int gpu)
{
    return default_pool(pool, gpu, cudaMemAllocationTypePinned);
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t *pool, struct cudaMemLocation *location,
                                     enum cudaMemAllocationType type)
{
    return default_pool(pool, location->id, type);
}
#endif

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int gpu)
{
    *pool = current_pools[gpu];
    return *pool ? cudaSuccess : cudaDeviceGetDefaultMemPool(pool, gpu);
}

CUresult cuDeviceSetMemPool(CUdevice gpu, CUmemoryPool pool)
{
    current_pools[gpu] = pool;
    return CUDA_SUCCESS;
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

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream)
{
    struct block wanted = block_of_pool(pool, bytes);
    CUresult result = block_allocate(address, wanted);

    pool->used += result ? 0 : bytes;
    spend_allocations(pool->used > pool->reserved ? 1.5 : 0.02, bytes, block_place(&wanted));
    pool->reserved = MAX(pool->reserved, pool->used);
    pool->most_used = MAX(pool->most_used, pool->used);
    pool->most_reserved = MAX(pool->most_reserved, pool->reserved);
    return result;
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream)
{
    CUmemoryPool pool;

    stream = stream_of(stream);
    if (stream->capture)
        return graph_allocate(address, bytes, stream);

    cudaError_t result = cudaDeviceGetMemPool(&pool, stream->gpu);
    return result ? (CUresult)result : cuMemAllocFromPoolAsync(address, bytes, pool, stream);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    struct block *block = allocation_at((void *)address);

    stream = stream_of(stream);
    if (block && block->of_graph)
        return graph_free(block, stream);
    if (!block || !block->pool || block->freed)
        return CUDA_ERROR_INVALID_VALUE;

    struct freed *one = malloc(sizeof *one);
    if (!one)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *one = (struct freed){block, stream->busy_until, freed};
    freed = one;
    block->freed = true;
    block->pool->used -= block->bytes;
    spend_allocations(0.02, 0, block->gpu);
    return CUDA_SUCCESS;
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes)
{
    pool->reserved = MAX(pool->used, MIN(pool->reserved, bytes));
    return CUDA_SUCCESS;
}

static uint64_t *attribute_of(CUmemoryPool pool, CUmemPool_attribute attribute)
{
    /* clang-format off */
    switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD: return &pool->threshold;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT: return &pool->reserved;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH: return &pool->most_reserved;
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT: return &pool->used;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH: return &pool->most_used;
    default: return NULL;
    }
    /* clang-format on */
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    uint64_t *kept = attribute_of(pool, attribute);
    bool valid = kept && kept != &pool->reserved && kept != &pool->used;

    if (valid)
        *kept = *(uint64_t *)value;
    return invalid_unless(valid);
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    const uint64_t *kept = attribute_of(pool, attribute);

    if (kept)
        *(uint64_t *)value = *kept;
    return invalid_unless(kept != NULL);
}

cudaError_t cudaDeviceSetMemPool(int gpu, cudaMemPool_t pool)
{
    return RUNTIME(entry.cuDeviceSetMemPool(gpu, pool));
}

cudaError_t cudaMallocFromPoolAsync(void **address, size_t bytes, cudaMemPool_t pool, cudaStream_t stream)
{
    return RUNTIME(entry.cuMemAllocFromPoolAsync((CUdeviceptr *)address, bytes, pool, stream));
}

cudaError_t cudaMallocAsync(void **address, size_t bytes, cudaStream_t stream)
{
    return RUNTIME(entry.cuMemAllocAsync((CUdeviceptr *)address, bytes, stream));
}

cudaError_t cudaFreeAsync(void *address, cudaStream_t stream)
{
    return RUNTIME(entry.cuMemFreeAsync((CUdeviceptr)address, stream));
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes)
{
    return RUNTIME(entry.cuMemPoolTrimTo(pool, bytes));
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return RUNTIME(entry.cuMemPoolSetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    return RUNTIME(entry.cuMemPoolGetAttribute(pool, (CUmemPool_attribute)attribute, value));
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const struct cudaMemAccessDesc *access, size_t count)
{
    struct block any = block_of_pool(pool, 0);

    return RUNTIME(grant_access(pool->open_to, block_place(&any), (const CUmemAccessDesc *)access, count));
}
