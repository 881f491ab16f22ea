/*
 * The simulated driver's entry points. The program and the simulated runtime both call through this table, so a fault
 * that is hooked into it reaches both. A function that is not listed answers CUDA_ERROR_NOT_FOUND.
 */
#ifndef TESTS_SIMULATED_DRIVER_H
#define TESTS_SIMULATED_DRIVER_H

#include <cuda.h>

/* clang-format off */
#define SIMULATED_FUNCTIONS(X) \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxGetLimit) X(cuCtxPopCurrent) X(cuCtxPushCurrent) \
    X(cuCtxResetPersistingL2Cache) X(cuCtxSetLimit) X(cuDeviceGet) X(cuDeviceGetAttribute) X(cuDeviceGetCount) \
    X(cuDeviceGetName) X(cuDeviceGetPCIBusId) X(cuDeviceGetUuid_v2) X(cuDevicePrimaryCtxGetState) \
    X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxRetain) X(cuDriverGetVersion) X(cuEventCreate) X(cuEventDestroy) \
    X(cuEventElapsedTime) X(cuEventRecord) X(cuEventSynchronize) X(cuGetErrorName) X(cuInit) X(cuIpcOpenMemHandle) \
    X(cuLaunchKernel) X(cuMemAddressFree) X(cuMemAddressReserve) X(cuMemAdvise_v2) X(cuMemAlloc) X(cuMemCreate) \
    X(cuMemExportToShareableHandle) X(cuMemFree) X(cuMemFreeHost) X(cuMemGetAccess) X(cuMemGetAddressRange) \
    X(cuMemGetAllocationGranularity) X(cuMemGetAllocationPropertiesFromHandle) X(cuMemHostRegister) \
    X(cuMemImportFromShareableHandle) X(cuMemMap) X(cuMemPoolSetAttribute) X(cuMemPrefetchAsync_v2) \
    X(cuMemRangeGetAttribute) X(cuMemRelease) X(cuMemRetainAllocationHandle) X(cuMemSetAccess) X(cuMemUnmap) \
    X(cuMemcpy) X(cuMemcpy2DAsync) X(cuMemcpy3D) X(cuMemcpyAsync) X(cuMemcpyDtoDAsync) X(cuMemcpyDtoHAsync) \
    X(cuMemcpyHtoD) X(cuMemcpyHtoDAsync) X(cuMemcpyPeerAsync) X(cuMemsetD16) X(cuMemsetD16Async) X(cuMemsetD2D16) \
    X(cuMemsetD2D16Async) X(cuMemsetD2D32) X(cuMemsetD2D32Async) X(cuMemsetD2D8Async) X(cuMemsetD32) \
    X(cuMemsetD32Async) X(cuMemsetD8) X(cuMemsetD8Async) X(cuModuleGetFunction) X(cuModuleLoadData) X(cuModuleUnload) \
    X(cuPointerGetAttribute) X(cuPointerGetAttributes) X(cuPointerSetAttribute) X(cuStreamCreate) X(cuStreamDestroy) \
    X(cuStreamGetAttribute) X(cuStreamGetCtx) X(cuStreamGetId) X(cuStreamIsCapturing) X(cuStreamSetAttribute) \
    X(cuStreamSynchronize) X(cuTensorMapEncodeTiled) X(cuCtxSynchronize) \
    X(cuDeviceGraphMemTrim) X(cuDeviceSetMemPool) X(cuEventQuery) X(cuEventRecordWithFlags) X(cuGraphExecUpdate) \
    X(cuGraphLaunch) X(cuIpcGetMemHandle) X(cuIpcOpenEventHandle) X(cuLaunchHostFunc) X(cuMemAllocAsync) \
    X(cuMemAllocFromPoolAsync) X(cuMemAllocPitch) X(cuMemFreeAsync) X(cuMemPoolGetAttribute) X(cuMemPoolTrimTo) \
    X(cuModuleGetLoadingMode) X(cuMulticastAddDevice) X(cuMulticastBindAddr) X(cuMulticastCreate) \
    X(cuMulticastGetGranularity) X(cuMulticastUnbind) X(cuStreamQuery) X(cuStreamWaitEvent) \
    X(cuThreadExchangeStreamCaptureMode) X(cuGraphExecKernelNodeSetParams) X(cuGraphExecMemcpyNodeSetParams) \
    X(cuMemGetInfo) X(cuModuleGetGlobal) X(cuStreamAddCallback)
/* clang-format on */

extern struct entry_points {
#define DECLARE(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
    SIMULATED_FUNCTIONS(DECLARE)
#undef DECLARE
} entry;

/* Where the table keeps a function, whatever version its name asks for. NULL if it has none. */
void **entry_named(const char *name);

#endif
