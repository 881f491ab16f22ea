#include "allocators.h"

#include <string.h>
#include <sys/param.h>

#include "../driver/wrapper.h"
#include "clock.h"
#include "driver.h"
#include "managed.h"
#include "streams.h"

#define PINNING_BYTES_A_SECOND 4e9

void spend_allocations(double allocations, size_t bytes, int place)
{
    double pinning = place == HOST ? (double)bytes / PINNING_BYTES_A_SECOND : 0;

    spend(PACE_DRIVER, current_gpu(), allocations * (described[current_gpu()].allocation_us * 1e-6 + pinning));
}

void block_destroy(struct block *block)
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

CUresult block_allocate(void *address, struct block wanted)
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
    return block_allocate(address, (struct block){.bytes = bytes, .type = type, .gpu = current_gpu()});
}

struct block *allocation_at(const void *address)
{
    struct block *block = block_at(address);

    return block && block->address == address && !block->handle ? block : NULL;
}

static CUresult free_plain(const void *address, bool on_host)
{
    struct block *block = allocation_at(address);

    if (block && (block->pool || block->of_graph) && !on_host)
        return then_wait(cuMemFreeAsync((CUdeviceptr)address, NULL));
    if (!block || !block->storage.bytes || block->opened || (block->type == BLOCK_PINNED) != on_host)
        return invalid_unless(!address);
    spend_allocations(0.8, block->bytes, block_place(block));
    block_destroy(block);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes)
{
    return allocate_plain(address, bytes, BLOCK_DEVICE);
}

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element_bytes)
{
    *pitch = roundup(width, 512);
    return cuMemAlloc(address, *pitch * height);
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
    if (capture_forbids_allocating())
        return runtime_answer(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    return RUNTIME(bytes ? entry.cuMemAlloc((CUdeviceptr *)address, bytes) : CUDA_SUCCESS);
}

cudaError_t cudaMallocPitch(void **address, size_t *pitch, size_t width, size_t height)
{
    return RUNTIME(entry.cuMemAllocPitch((CUdeviceptr *)address, pitch, width, height, 4));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *rows, struct cudaExtent extent)
{
    *rows = (struct cudaPitchedPtr){.xsize = extent.width, .ysize = extent.height};
    return cudaMallocPitch(&rows->ptr, &rows->pitch, extent.width, extent.height * extent.depth);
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
    block_destroy(block);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **device, void *host, unsigned flags)
{
    *device = host;
    return RUNTIME(invalid_unless(block_at(host) && block_at(host)->type == BLOCK_PINNED));
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *total_bytes = bytes_in(current_gpu());
    *free_bytes = bytes_free(current_gpu());
    return CUDA_SUCCESS;
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    return RUNTIME(entry.cuMemGetInfo(free_bytes, total_bytes));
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
