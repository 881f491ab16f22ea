/* The virtual memory management calls, on the device or on a host NUMA node. */
#include "harness/memory/cuda/common.h"
#include "lib/driver.h"

static int driver_status(struct error *error, const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return 0;
    error_set(error, "%s: %s", call, driver_error_name(result));
    return result == CUDA_ERROR_OUT_OF_MEMORY ? MEMORY_NO_ROOM : -1;
}

#define DRIVER_STEP(name, ...) RETURN_IF_FAILED(driver_status(error, #name, driver_open()->name(__VA_ARGS__)))

static int allocate(struct buffer *buffer, const struct gpu *gpu, struct error *error)
{
    bool on_host = buffer->kind->place == PLACE_HOST;
    const CUmemAccessDesc access[] = {
        {{.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = gpu->ordinal}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
        {{.type = CU_MEM_LOCATION_TYPE_HOST_NUMA, .id = buffer->node}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
    };
    CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED, .location = access[on_host].location};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr address;
    size_t granule;

    DRIVER_STEP(cuMemGetAllocationGranularity, &granule, &properties, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    buffer->mapped_bytes = (buffer->bytes + granule - 1) / granule * granule;
    DRIVER_STEP(cuMemAddressReserve, &address, buffer->mapped_bytes, granule, 0, 0);
    buffer->device = (void *)address;
    DRIVER_STEP(cuMemCreate, &handle, buffer->mapped_bytes, &properties, 0);

    CUresult mapped = driver_open()->cuMemMap(address, buffer->mapped_bytes, 0, handle, 0);

    driver_open()->cuMemRelease(handle); /* the mapping keeps the memory alive */
    RETURN_IF_FAILED(driver_status(error, "cuMemMap", mapped));
    DRIVER_STEP(cuMemSetAccess, address, buffer->mapped_bytes, access, on_host ? 2 : 1);
    buffer->host = on_host ? buffer->device : NULL;
    return 0;
}

static void release(struct buffer *buffer)
{
    if (buffer->device) {
        cudaDeviceSynchronize();
        driver_open()->cuMemUnmap((CUdeviceptr)buffer->device, buffer->mapped_bytes);
        driver_open()->cuMemAddressFree((CUdeviceptr)buffer->device, buffer->mapped_bytes);
    }
}

const struct memory_operations vmm_operations = {.allocate = allocate, .release = release};
