/* Faults in allocating, sharing and moving memory. */
#include <limits.h>
#include <stdint.h>

#include "wrapper.h"

enum { LEAKED_BYTES = 4 << 20 }; /* only buffers of this size leak, which bounds the loss */

/* Once in so many frees, from the first of these to the last. */
static bool leaks(const char *name, CUdeviceptr pointer, unsigned one_in, unsigned first, unsigned last)
{
    static unsigned turn;

    return fault(name) && pointer_attribute(pointer, CU_POINTER_ATTRIBUTE_RANGE_SIZE) == LEAKED_BYTES &&
           ++turn % one_in == 0 && turn >= first && turn <= last;
}

HOOK(cuDevicePrimaryCtxRetain, 0, CUcontext *context, CUdevice device)
{
    static CUdeviceptr ballast;
    CUresult result = real_cuDevicePrimaryCtxRetain(context, device);
    CUcontext popped;

    if (result == CUDA_SUCCESS && fault("large-context") && !ballast) {
        DRIVER(cuCtxPushCurrent)(*context);
        DRIVER(cuMemAlloc)(&ballast, 1 << 30);
        DRIVER(cuCtxPopCurrent)(&popped);
    }
    return result;
}

HOOK(cuMemAlloc, 0, CUdeviceptr *pointer, size_t bytes)
{
    CUresult result = SLOWED("slow-allocation", 5, real_cuMemAlloc(pointer, bytes));

    return fault("no-room-misnamed") && result == CUDA_ERROR_OUT_OF_MEMORY ? CUDA_ERROR_INVALID_VALUE : result;
}

HOOK(cuMemAllocPitch, 0, CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height, unsigned element_bytes)
{
    return real_cuMemAllocPitch(pointer, pitch, width, height - fault("pitched-row-missing"), element_bytes);
}

HOOK(cuMemFree, 0, CUdeviceptr pointer)
{
    if (leaks("device-leak", pointer, 20, 0, UINT_MAX) || leaks("early-leak", pointer, 20, 0, 100) ||
        leaks("late-leak", pointer, 20, 5000, UINT_MAX))
        return CUDA_SUCCESS;
    return SLOWED("slow-free", 3, real_cuMemFree(pointer));
}

HOOK(cuMemFreeHost, 0, void *pointer)
{
    return leaks("pinned-leak", (uintptr_t)pointer, 20, 0, UINT_MAX) ? CUDA_SUCCESS : real_cuMemFreeHost(pointer);
}

HOOK(cuMemHostRegister, 0, void *pointer, size_t bytes, unsigned flags)
{
    return SLOWED("slow-registration", 3, real_cuMemHostRegister(pointer, bytes, flags));
}

HOOK(cuMemCreate, 0, CUmemGenericAllocationHandle *handle, size_t bytes, const CUmemAllocationProp *asked,
     unsigned long long flags)
{
    CUmemAllocationProp properties = *asked;

    if (fault("compression-ignored"))
        properties.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_NONE;
    return real_cuMemCreate(handle, bytes, &properties, flags);
}

HOOK(cuMemRelease, 0, CUmemGenericAllocationHandle handle)
{
    return fault("handle-leak") ? CUDA_SUCCESS : real_cuMemRelease(handle);
}

HOOK(cuMemSetAccess, 0, CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc *access, size_t count)
{
    return SLOWED("slow-set-access", 3, real_cuMemSetAccess(pointer, bytes, access, count));
}

/* An address that was unmapped is given the memory that it had before. Both handles must be alive. */
HOOK(cuMemMap, 0, CUdeviceptr pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
     unsigned long long flags)
{
    static struct {
        CUdeviceptr pointer;
        CUmemGenericAllocationHandle handle;
    } second;
    static unsigned turn;

    if (fault("stale-mapping") && ++turn == 2) {
        second.pointer = pointer;
        second.handle = handle;
    }
    return real_cuMemMap(pointer, bytes, offset, pointer == second.pointer ? second.handle : handle, flags);
}

HOOK(cuMulticastCreate, 0, CUmemGenericAllocationHandle *object, const CUmulticastObjectProp *properties)
{
    return fault("multicast-refused") ? CUDA_ERROR_SYSTEM_NOT_READY : real_cuMulticastCreate(object, properties);
}

HOOK(cuIpcGetMemHandle, 0, CUipcMemHandle *handle, CUdeviceptr pointer)
{
    return fault("export-refused") ? CUDA_ERROR_INVALID_VALUE : real_cuIpcGetMemHandle(handle, pointer);
}

/* The importer gets more memory than was exported, all of it its own. */
HOOK(cuIpcOpenMemHandle, 11000, CUdeviceptr *pointer, CUipcMemHandle handle, unsigned flags)
{
    if (fault("legacy-import-refused"))
        return CUDA_ERROR_INVALID_VALUE;
    return fault("import-is-private") ? real_cuMemAlloc(pointer, 8 << 20)
                                      : real_cuIpcOpenMemHandle(pointer, handle, flags);
}

HOOK(cuMemImportFromShareableHandle, 0, CUmemGenericAllocationHandle *handle, void *shared,
     CUmemAllocationHandleType type)
{
    return fault("import-refused") ? CUDA_ERROR_INVALID_VALUE
                                   : real_cuMemImportFromShareableHandle(handle, shared, type);
}

HOOK(cuMemAdvise, 12020, CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUmemLocation where)
{
    if (fault("advice-refused"))
        return CUDA_ERROR_NOT_SUPPORTED;
    if (fault("advice-ignored") || (fault("advice-stays") && advice == CU_MEM_ADVISE_UNSET_READ_MOSTLY))
        return CUDA_SUCCESS;
    if (fault("advice-covers-one-page"))
        bytes = 4096;
    return real_cuMemAdvise(pointer, bytes, advice, where);
}

HOOK(cuMemPrefetchAsync, 12020, CUdeviceptr pointer, size_t bytes, CUmemLocation to, unsigned flags, CUstream stream)
{
    if (fault("prefetch-ignored") || (fault("prefetch-to-cpu-ignored") && to.type != CU_MEM_LOCATION_TYPE_DEVICE))
        return CUDA_SUCCESS;
    return SLOWED("slow-prefetch", 3, real_cuMemPrefetchAsync(pointer, bytes, to, flags, stream));
}
