/* Faults in the stream-ordered allocator. Memory that is handed out wrongly is never freed, so it stays mapped. */
#include <stdint.h>

#include "wrapper.h"

static struct {
    CUdeviceptr address;
    size_t bytes;
    bool freed;
} latest;

static bool belongs_to_graph(CUdeviceptr address)
{
    return !pointer_attribute(address, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE);
}

static bool hands_out_again(CUdeviceptr *address, size_t bytes)
{
    if (bytes != latest.bytes || !(latest.freed ? fault("pool-reuses-too-soon") : fault("pool-reuses-live-memory")))
        return false;
    *address = latest.address;
    latest.freed = false;
    return true;
}

static CUresult remember(CUresult result, const CUdeviceptr *address, size_t bytes)
{
    if (result == CUDA_SUCCESS) {
        latest.address = *address;
        latest.bytes = bytes;
        latest.freed = false;
    }
    return result;
}

HOOK(cuMemAllocAsync, 0, CUdeviceptr *address, size_t bytes, CUstream stream)
{
    if (hands_out_again(address, bytes))
        return CUDA_SUCCESS;
    return remember(SLOWED("slow-default-pool", 4, real_cuMemAllocAsync(address, bytes, stream)), address, bytes);
}

HOOK(cuMemAllocFromPoolAsync, 0, CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream)
{
    if (hands_out_again(address, bytes))
        return CUDA_SUCCESS;
    return remember(real_cuMemAllocFromPoolAsync(address, bytes, pool, stream), address, bytes);
}

HOOK(cuMemFreeAsync, 0, CUdeviceptr address, CUstream stream)
{
    latest.freed |= address == latest.address;
    if (fault("pool-reuses-too-soon") || fault("pool-reuses-live-memory"))
        return CUDA_SUCCESS;
    if (fault("graph-memory-cannot-be-freed") && !is_captured(stream) && belongs_to_graph(address))
        return CUDA_ERROR_INVALID_VALUE;
    if (fault("free-blocks"))
        DRIVER(cuStreamSynchronize)(stream);
    return real_cuMemFreeAsync(address, stream);
}

HOOK(cuMemPoolSetAttribute, 0, CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    bool is_threshold = attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;

    if (is_threshold ? fault("pool-threshold-ignored") : fault("pool-high-marks-stay"))
        return CUDA_SUCCESS;
    return real_cuMemPoolSetAttribute(pool, attribute,
                                      is_threshold && fault("pool-never-releases") ? &(uint64_t){UINT64_MAX} : value);
}

HOOK(cuMemPoolGetAttribute, 0, CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    if (fault("pool-use-never-falls") && attribute == CU_MEMPOOL_ATTR_USED_MEM_CURRENT)
        attribute = CU_MEMPOOL_ATTR_USED_MEM_HIGH;
    return real_cuMemPoolGetAttribute(pool, attribute, value);
}

HOOK(cuMemPoolTrimTo, 0, CUmemoryPool pool, size_t keep)
{
    return fault("trim-ignored") ? CUDA_SUCCESS : real_cuMemPoolTrimTo(pool, fault("trim-takes-all") ? 0 : keep);
}

HOOK(cuDeviceSetMemPool, 0, CUdevice device, CUmemoryPool pool)
{
    return fault("current-pool-ignored") ? CUDA_SUCCESS : real_cuDeviceSetMemPool(device, pool);
}
