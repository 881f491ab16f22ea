/* Virtual memory management. */
#include <stdlib.h>
#include <sys/mman.h>

#include "allocators.h"
#include "work.h"

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option)
{
    *bytes = GRANULE_BYTES;
    return CUDA_SUCCESS;
}

static CUresult new_handle(CUmemGenericAllocationHandle *number, struct handle wanted)
{
    struct handle *handle = malloc(sizeof *handle);

    if (!handle)
        return CUDA_ERROR_OUT_OF_MEMORY;
    *handle = (struct handle){wanted.storage, wanted.properties, 1};
    *number = (uintptr_t)handle;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *number, size_t bytes, const CUmemAllocationProp *properties,
                     unsigned long long flags)
{
    int place = properties->location.type == CU_MEM_LOCATION_TYPE_DEVICE ? properties->location.id : HOST;
    struct handle wanted = {.properties = *properties};

    if (!bytes || bytes % GRANULE_BYTES)
        return CUDA_ERROR_INVALID_VALUE;
    spend_allocations(0.5, bytes, place);
    return storage_take(&wanted.storage, bytes, place) ? new_handle(number, wanted) : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemRelease(CUmemGenericAllocationHandle number)
{
    struct handle *handle = (struct handle *)number;

    if (--handle->holders == 0) {
        storage_give_back(&handle->storage);
        free(handle);
    }
    return CUDA_SUCCESS;
}

CUresult cuMemAddressReserve(CUdeviceptr *address, size_t bytes, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags)
{
    return hand_out(address, (struct block){.bytes = bytes, .type = BLOCK_RESERVED});
}

CUresult cuMemAddressFree(CUdeviceptr address, size_t bytes)
{
    struct block *reservation = reservation_at((void *)address);

    if (!reservation || reservation->bytes != bytes || block_at((void *)address))
        return CUDA_ERROR_INVALID_VALUE;
    block_remove(reservation);
    return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr address, size_t bytes, size_t offset, CUmemGenericAllocationHandle number,
                  unsigned long long flags)
{
    struct handle *handle = (struct handle *)number;
    bool on_host = handle->storage.place == HOST;

    if (!block_holds(reservation_at((void *)address), (void *)address, bytes) || block_at((void *)address) || offset ||
        bytes != handle->storage.bytes)
        return CUDA_ERROR_INVALID_VALUE;
    spend_allocations(0.05, 0, current_gpu());
    handle->holders++;
    return hand_out(&address,
                    (struct block){(char *)address, NULL, bytes, on_host ? BLOCK_PINNED : BLOCK_DEVICE, handle->storage,
                                   on_host ? current_gpu() : handle->storage.place, .handle = handle});
}

/* NULL unless a mapping is there. */
static struct block *mapping_at(CUdeviceptr address)
{
    struct block *block = block_at((void *)address);

    return block && block->handle ? block : NULL;
}

CUresult cuMemUnmap(CUdeviceptr address, size_t bytes)
{
    struct block *block = mapping_at(address);

    if (!block || block->bytes != bytes)
        return CUDA_ERROR_INVALID_VALUE;

    struct handle *handle = block->handle;
    work_wait_for_all();
    spend_allocations(0.8, bytes, block_place(block));
    block_remove(block);
    return cuMemRelease((uintptr_t)handle);
}

CUresult cuMemSetAccess(CUdeviceptr address, size_t bytes, const CUmemAccessDesc *access, size_t count)
{
    for (CUdeviceptr end = address + bytes; address < end;) {
        struct block *block = mapping_at(address);
        CUresult result =
            block ? grant_access(block->open_to, block_place(block), access, count) : CUDA_ERROR_INVALID_VALUE;

        if (result)
            return result;
        if (block->open_to[HOST])
            mprotect(block->address, block->bytes, PROT_READ | PROT_WRITE);
        address += block->bytes;
    }
    return CUDA_SUCCESS;
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location, CUdeviceptr address)
{
    const struct block *block = mapping_at(address);
    bool open = block && block->open_to[location->type == CU_MEM_LOCATION_TYPE_DEVICE ? location->id : HOST];

    *flags = open ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE : CU_MEM_ACCESS_FLAGS_PROT_NONE;
    return invalid_unless(block != NULL);
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *number, void *address)
{
    struct block *block = mapping_at((CUdeviceptr)address);

    if (block) {
        block->handle->holders++;
        *number = (uintptr_t)block->handle;
    }
    return invalid_unless(block != NULL);
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties, CUmemGenericAllocationHandle number)
{
    *properties = ((const struct handle *)number)->properties;
    return CUDA_SUCCESS;
}

CUresult cuMemExportToShareableHandle(void *descriptor, CUmemGenericAllocationHandle number,
                                      CUmemAllocationHandleType type, unsigned long long flags)
{
    struct handle lent = *(const struct handle *)number;

    lent.storage.borrowed = true;
    return lent.properties.requestedHandleTypes & type ? export_bytes(descriptor, &lent, sizeof lent)
                                                       : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle *number, void *descriptor,
                                        CUmemAllocationHandleType type)
{
    struct handle lent;

    return import_bytes(descriptor, &lent, sizeof lent) ? new_handle(number, lent) : CUDA_ERROR_INVALID_VALUE;
}
