/* The pointer classifier. It never learns anything from a call's failure, because tools report those as errors. */
#include <stdbool.h>

#include "libmemlens/src/driver.h"
#include "memlens.h"

static enum memlens_kind kind_of(unsigned memory_type, unsigned managed)
{
    if (managed) /* the driver calls it device memory */
        return MEMLENS_KIND_MANAGED;
    switch (memory_type) {
    case 0:
        return MEMLENS_KIND_PAGEABLE;
    case CU_MEMORYTYPE_HOST:
        return MEMLENS_KIND_PINNED;
    case CU_MEMORYTYPE_DEVICE:
        return MEMLENS_KIND_DEVICE;
    default:
        return MEMLENS_KIND_UNKNOWN;
    }
}

/*
 * For a foreign address each range attribute costs the driver one more search, which would make the full query slower
 * than the runtime's. For CUDA's own memory they are almost free, but a second call is not. So each thread remembers
 * the regions in which it last met foreign addresses, and there leaves the range out at first. A wrong guess costs
 * time and never changes an answer.
 */
enum { REGION_BITS = 25, REGIONS_REMEMBERED = 16 };

static _Thread_local uintptr_t foreign_regions[REGIONS_REMEMBERED];

int memlens_classify(const void *pointer, struct memlens_pointer *out)
{
    enum { WITHOUT_RANGE = 3, WITH_RANGE = 5 };
    const struct driver *driver = driver_open();
    CUdeviceptr address = (CUdeviceptr)pointer, start = 0;
    uintptr_t region = ((uintptr_t)pointer >> REGION_BITS) + 1; /* so that 0 is no region */
    uintptr_t *remembered = &foreign_regions[region % REGIONS_REMEMBERED];
    unsigned memory_type = 0, managed = 0, count = *remembered == region ? WITHOUT_RANGE : WITH_RANGE;
    int ordinal = -1;
    size_t size = 0;
    CUpointer_attribute attributes[WITH_RANGE] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *slots[WITH_RANGE] = {&memory_type, &managed, &ordinal, &start, &size};

    if (!out)
        return MEMLENS_INVALID_ARGUMENT;
    *out = (struct memlens_pointer){.kind = MEMLENS_KIND_UNKNOWN, .device = -1};
    if (!driver || driver->cuPointerGetAttributes(count, attributes, slots, address) != CUDA_SUCCESS)
        return MEMLENS_OK;
    if (count == WITHOUT_RANGE && (memory_type || managed)) {
        *remembered = 0;
        if (driver->cuPointerGetAttributes(WITH_RANGE, attributes, slots, address) != CUDA_SUCCESS)
            return MEMLENS_OK;
    }
    out->kind = kind_of(memory_type, managed);
    if (out->kind == MEMLENS_KIND_PAGEABLE)
        *remembered = region;
    if (out->kind == MEMLENS_KIND_PAGEABLE || out->kind == MEMLENS_KIND_UNKNOWN)
        return MEMLENS_OK;
    out->device = ordinal < 0 ? -1 : ordinal;
    /* For a host pool's memory the driver gives an offset as the start, and aliased memory has two addresses. */
    if (address - start < size) {
        out->base = (void *)start;
        out->size = size;
    }
    return MEMLENS_OK;
}

static enum memlens_access access_if(bool reachable)
{
    return reachable ? MEMLENS_ACCESS_YES : MEMLENS_ACCESS_NO;
}

/* Mapped host memory counts as host memory even before the CPU has been granted access to it. */
static enum memlens_access host_access_to_mapping(const struct driver *driver, const void *pointer)
{
    CUmemGenericAllocationHandle handle;
    CUmemAllocationProp properties;
    unsigned long long flags = 0;

    if (driver->cuMemRetainAllocationHandle(&handle, (void *)pointer) != CUDA_SUCCESS)
        return MEMLENS_ACCESS_UNKNOWN;

    bool answered = driver->cuMemGetAllocationPropertiesFromHandle(&properties, handle) == CUDA_SUCCESS &&
                    driver->cuMemGetAccess(&flags, &properties.location, (CUdeviceptr)pointer) == CUDA_SUCCESS;

    driver->cuMemRelease(handle);
    return answered ? access_if(flags != CU_MEM_ACCESS_FLAGS_PROT_NONE) : MEMLENS_ACCESS_UNKNOWN;
}

/*
 * Asks the device's attribute, because some drivers give no device pointer for pageable memory that kernels can reach.
 */
static enum memlens_access device_access_to_pageable(const struct driver *driver)
{
    CUdevice device;
    int reaches;

    if (driver->cuCtxGetDevice(&device) != CUDA_SUCCESS ||
        driver->cuDeviceGetAttribute(&reaches, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device) != CUDA_SUCCESS)
        return MEMLENS_ACCESS_UNKNOWN;
    return reaches ? MEMLENS_ACCESS_IF_MAPPED : MEMLENS_ACCESS_NO;
}

static void *address_for(enum memlens_access access, const void *alias, const void *pointer)
{
    if (access == MEMLENS_ACCESS_IF_MAPPED)
        return (void *)pointer;
    return access == MEMLENS_ACCESS_YES ? (void *)(alias ? alias : pointer) : NULL;
}

int memlens_inspect(const void *pointer, struct memlens_pointer_details *out)
{
    const struct driver *driver = driver_open();
    CUcontext owner = NULL, current = NULL;
    CUmemoryPool pool = NULL;
    void *host = NULL, *device = NULL;
    size_t reserved_bytes = 0;
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE,
                                        CU_POINTER_ATTRIBUTE_HOST_POINTER, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                        CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *slots[] = {&owner, &pool, &host, &device, &reserved_bytes};

    if (!out)
        return MEMLENS_INVALID_ARGUMENT;
    *out = (struct memlens_pointer_details){0};
    memlens_classify(pointer, &out->pointer);

    enum memlens_kind kind = out->pointer.kind;

    if (kind == MEMLENS_KIND_UNKNOWN || driver->cuCtxGetCurrent(&current) != CUDA_SUCCESS ||
        driver->cuPointerGetAttributes(sizeof slots / sizeof *slots, attributes, slots, (CUdeviceptr)pointer) !=
            CUDA_SUCCESS)
        return MEMLENS_OK;

    if (kind == MEMLENS_KIND_PAGEABLE && reserved_bytes) {
        out->allocator = MEMLENS_ALLOCATOR_VMM;
        out->host_access = out->device_access = MEMLENS_ACCESS_NO;
    } else if (kind == MEMLENS_KIND_PAGEABLE) {
        out->host_access = MEMLENS_ACCESS_IF_MAPPED;
        out->device_access = current ? device_access_to_pageable(driver) : MEMLENS_ACCESS_UNKNOWN;
    } else {
        /* No attribute names mapped memory. It is what has neither a context nor a pool, __managed__ apart. */
        bool mapped = !pool && !owner && kind != MEMLENS_KIND_MANAGED;

        out->allocator = pool ? MEMLENS_ALLOCATOR_POOL : mapped ? MEMLENS_ALLOCATOR_VMM : MEMLENS_ALLOCATOR_PLAIN;
        out->host_access = mapped && kind == MEMLENS_KIND_PINNED ? host_access_to_mapping(driver, pointer)
                                                                 : access_if(kind != MEMLENS_KIND_DEVICE);
        out->device_access = current ? access_if(device != NULL) : MEMLENS_ACCESS_UNKNOWN;
    }
    out->host_address = address_for(out->host_access, host, pointer);
    out->device_address = address_for(out->device_access, device, pointer);
    return MEMLENS_OK;
}
