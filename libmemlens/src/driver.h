/* The CUDA driver, opened at run time so that programs start without one. */
#ifndef LIB_DRIVER_H
#define LIB_DRIVER_H

#include <cuda.h>

/* cuda.h renames some of these to their current version, here and in callers alike. */
#define DRIVER_FUNCTIONS(X)                                                                                            \
    X(cuCtxGetCurrent)                                                                                                 \
    X(cuCtxGetDevice)                                                                                                  \
    X(cuCtxGetLimit)                                                                                                   \
    X(cuCtxPopCurrent)                                                                                                 \
    X(cuCtxPushCurrent)                                                                                                \
    X(cuCtxResetPersistingL2Cache)                                                                                     \
    X(cuCtxSetLimit)                                                                                                   \
    X(cuCtxSynchronize)                                                                                                \
    X(cuDeviceGet)                                                                                                     \
    X(cuDeviceGetAttribute)                                                                                            \
    X(cuDeviceGetCount)                                                                                                \
    X(cuDeviceGetName)                                                                                                 \
    X(cuDeviceGetPCIBusId)                                                                                             \
    X(cuDeviceGetUuid_v2)                                                                                              \
    X(cuDevicePrimaryCtxGetState)                                                                                      \
    X(cuDevicePrimaryCtxRelease)                                                                                       \
    X(cuDevicePrimaryCtxRetain)                                                                                        \
    X(cuDriverGetVersion)                                                                                              \
    X(cuEventCreate)                                                                                                   \
    X(cuEventDestroy)                                                                                                  \
    X(cuEventElapsedTime)                                                                                              \
    X(cuEventRecord)                                                                                                   \
    X(cuEventSynchronize)                                                                                              \
    X(cuFuncGetParamInfo)                                                                                              \
    X(cuGetErrorName)                                                                                                  \
    X(cuGraphGetNodes)                                                                                                 \
    X(cuGraphKernelNodeGetAttribute)                                                                                   \
    X(cuGraphKernelNodeGetParams)                                                                                      \
    X(cuGraphKernelNodeSetAttribute)                                                                                   \
    X(cuGraphNodeGetType)                                                                                              \
    X(cuInit)                                                                                                          \
    X(cuKernelGetParamInfo)                                                                                            \
    X(cuLaunchKernel)                                                                                                  \
    X(cuMemAddressFree)                                                                                                \
    X(cuMemAddressReserve)                                                                                             \
    X(cuMemAlloc)                                                                                                      \
    X(cuMemCreate)                                                                                                     \
    X(cuMemExportToShareableHandle)                                                                                    \
    X(cuMemFree)                                                                                                       \
    X(cuMemGetAccess)                                                                                                  \
    X(cuMemGetAddressRange)                                                                                            \
    X(cuMemGetAllocationGranularity)                                                                                   \
    X(cuMemGetAllocationPropertiesFromHandle)                                                                          \
    X(cuMemImportFromShareableHandle)                                                                                  \
    X(cuMemMap)                                                                                                        \
    X(cuMemRelease)                                                                                                    \
    X(cuMemRetainAllocationHandle)                                                                                     \
    X(cuMemSetAccess)                                                                                                  \
    X(cuMemUnmap)                                                                                                      \
    X(cuMemcpyDtoDAsync)                                                                                               \
    X(cuMemcpyDtoHAsync)                                                                                               \
    X(cuMemcpyHtoDAsync)                                                                                               \
    X(cuMemsetD16)                                                                                                     \
    X(cuMemsetD16Async)                                                                                                \
    X(cuMemsetD2D16)                                                                                                   \
    X(cuMemsetD2D16Async)                                                                                              \
    X(cuMemsetD2D32)                                                                                                   \
    X(cuMemsetD2D32Async)                                                                                              \
    X(cuMemsetD32)                                                                                                     \
    X(cuMemsetD32Async)                                                                                                \
    X(cuMemsetD8Async)                                                                                                 \
    X(cuModuleGetFunction)                                                                                             \
    X(cuModuleGetGlobal)                                                                                               \
    X(cuModuleGetLoadingMode)                                                                                          \
    X(cuModuleLoadData)                                                                                                \
    X(cuModuleUnload)                                                                                                  \
    X(cuMulticastAddDevice)                                                                                            \
    X(cuMulticastBindAddr)                                                                                             \
    X(cuMulticastCreate)                                                                                               \
    X(cuMulticastGetGranularity)                                                                                       \
    X(cuMulticastUnbind)                                                                                               \
    X(cuPointerGetAttribute)                                                                                           \
    X(cuPointerGetAttributes)                                                                                          \
    X(cuPointerSetAttribute)                                                                                           \
    X(cuStreamCreate)                                                                                                  \
    X(cuStreamDestroy)                                                                                                 \
    X(cuStreamGetAttribute)                                                                                            \
    X(cuStreamGetCtx)                                                                                                  \
    X(cuStreamGetId)                                                                                                   \
    X(cuStreamIsCapturing)                                                                                             \
    X(cuStreamSetAttribute)                                                                                            \
    X(cuStreamSynchronize)                                                                                             \
    X(cuTensorMapEncodeTiled)

/* Device attributes that are newer than the oldest supported cuda.h. */
enum { ATTRIBUTE_HOST_NUMA_VMM = 141, ATTRIBUTE_HOST_NUMA_POOLS = 142 };

/* A function that this driver lacks answers CUDA_ERROR_NOT_FOUND. */
struct driver {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* NULL where libcuda is not installed. Thread-safe, and does not initialise CUDA. */
const struct driver *driver_open(void);

/* Such as "CUDA_ERROR_INVALID_VALUE". Never NULL. */
const char *driver_error_name(CUresult result);

#endif
