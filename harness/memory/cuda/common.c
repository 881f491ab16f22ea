#include "harness/memory/cuda/common.h"

#include "harness/machine/host.h"

bool call_was_refused(int result)
{
    static const cudaError_t other_causes[] = {
        /* Room and permission. */
        cudaErrorMemoryAllocation, cudaErrorDevicesUnavailable, cudaErrorTooManyPeers, cudaErrorOperatingSystem,
        cudaErrorNotPermitted,
        /* A build that does not suit the driver or the GPU. */
        cudaErrorInsufficientDriver, cudaErrorCallRequiresNewerDriver, cudaErrorSymbolNotFound,
        cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion, cudaErrorJitCompilerNotFound,
        cudaErrorJitCompilationDisabled,
        /* A lost GPU, or no context on it. */
        cudaErrorInitializationError, cudaErrorNoDevice, cudaErrorECCUncorrectable, cudaErrorNvlinkUncorrectable,
        cudaErrorUnknown};

    FOR_EACH (const cudaError_t, cause, other_causes, COUNT_OF(other_causes))
        if (result == (int)*cause)
            return false;
    /* Every later call repeats a kernel's fault. The errors of MPS are its server's. */
    return !(result >= cudaErrorIllegalAddress && result <= cudaErrorLaunchTimeout) &&
           !(result >= cudaErrorHardwareStackError && result <= cudaErrorLaunchFailure) &&
           !(result >= cudaErrorMpsConnectionFailed && result <= cudaErrorMpsClientTerminated);
}

int memory_status(struct error *error, const char *call, cudaError_t result)
{
    if (result == cudaSuccess)
        return 0;
    cudaGetLastError();
    error_set(error, "%s: %s", call, cudaGetErrorName(result));
    if (result == cudaErrorDevicesUnavailable) /* its compute mode admits nobody, or nobody else */
        return MEMORY_FORBIDDEN;
    if (result == cudaErrorTooManyPeers) /* the limit is the node's, so other processes count towards it */
        return MEMORY_FORBIDDEN;
    return result == cudaErrorMemoryAllocation ? MEMORY_NO_ROOM : call_was_refused((int)result) ? MEMORY_REFUSED : -1;
}

int memory_driver_status(struct error *error, const char *call, CUresult result)
{
    if (result == CUDA_SUCCESS)
        return 0;
    error_set(error, "%s: %s", call, driver_error_name(result));
    return result == CUDA_ERROR_OUT_OF_MEMORY ? MEMORY_NO_ROOM : call_was_refused((int)result) ? MEMORY_REFUSED : -1;
}

int memory_status_on_node(int status, struct error *error)
{
    if ((status != -1 && status != MEMORY_REFUSED) || host_tells_memory_policy())
        return status;

    struct error refusal = *error;

    error_set(error, "%.200s, and get_mempolicy is forbidden; a container needs --cap-add SYS_NICE", refusal.message);
    return MEMORY_FORBIDDEN;
}

int memory_use_device(int ordinal, struct error *error)
{
    return memory_status(error, "cudaSetDevice", cudaSetDevice(ordinal));
}
