#include "suite/pool/default_pool.h"

#include "harness/memory/cuda/common.h"

const struct pool_input default_pools[2] = {
    {{"device", NEEDS_POOLS}, "pool"},
    {{"managed", NEEDS_MANAGED_POOLS}, "managed-pool"},
};

static bool find(struct default_pool *pool)
{
    int ordinal = pool->t->machine->gpu.ordinal;

#if CUDART_VERSION >= 13000
    struct cudaMemLocation device = {.type = cudaMemLocationTypeDevice, .id = ordinal};

    if (pool->kind->type == TYPE_MANAGED)
        return RUNTIME_OK(pool->t, cudaMemGetDefaultMemPool, &pool->handle, &device, cudaMemAllocationTypeManaged);
#endif
    return RUNTIME_OK(pool->t, cudaDeviceGetDefaultMemPool, &pool->handle, ordinal);
}

static void put_back(void *handle)
{
    cudaMemPoolSetAttribute(handle, cudaMemPoolAttrReleaseThreshold, &(uint64_t){0});
    cudaMemPoolTrimTo(handle, 0);
}

bool default_pool_open(struct default_pool *pool, struct trial *t, const struct memory_kind *kind)
{
    *pool = (struct default_pool){t, kind, .stream = trial_stream(t)};
    if (t->ended || !find(pool))
        return false;
    trial_defer(t, put_back, pool->handle);
    return RUNTIME_OK(t, cudaMemPoolTrimTo, pool->handle, 0) &&
           RUNTIME_OK(t, cudaMemPoolSetAttribute, pool->handle, cudaMemPoolAttrReleaseThreshold,
                      &(uint64_t){UINT64_MAX});
}

bool default_pool_of_case(struct default_pool *pool, struct trial *t)
{
    return default_pool_open(pool, t, memory_kind_named(((const struct pool_input *)trial_input(t))->kind));
}

cudaError_t default_pool_allocate(const struct default_pool *pool, void **address, size_t bytes, cudaStream_t stream)
{
    return pool->kind->type == TYPE_MANAGED ? cudaMallocFromPoolAsync(address, bytes, pool->handle, stream)
                                            : cudaMallocAsync(address, bytes, stream);
}

bool default_pool_take(const struct default_pool *pool, struct buffer *buffer, size_t bytes, cudaStream_t stream)
{
    struct error error;

    *buffer = (struct buffer){pool->kind, bytes, .ordinal = pool->t->machine->gpu.ordinal};
    return trial_memory_ok(
        pool->t, memory_status(&error, "cudaMallocAsync", default_pool_allocate(pool, &buffer->device, bytes, stream)),
        pool->kind, bytes, &error);
}
