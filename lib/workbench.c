#include "lib/workbench.h"

#include <stdarg.h>
#include <stdio.h>

#include "kernels/probe.h"

enum { SCRATCH_IN_L2_SIZES = 4 };

bool workbench_fail(struct workbench *bench, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!bench->failure[0])
        vsnprintf(bench->failure, sizeof bench->failure, format, arguments);
    va_end(arguments);
    return false;
}

bool workbench_check(struct workbench *bench, const char *call, CUresult result)
{
    return result == CUDA_SUCCESS || workbench_fail(bench, "%s: %s", call, driver_error_name(result));
}

/* 0 where the driver does not know the attribute. */
static unsigned attribute(const struct workbench *bench, CUdevice device, CUdevice_attribute which)
{
    int value = 0;

    bench->driver->cuDeviceGetAttribute(&value, which, device);
    return value > 0 ? (unsigned)value : 0;
}

bool workbench_attach(struct workbench *bench)
{
    CUdevice device;

    *bench = (struct workbench){.driver = driver_open()};
    if (!bench->driver)
        return workbench_fail(bench, "no CUDA driver is installed");
    if (bench->driver->cuCtxGetCurrent(&bench->context) != CUDA_SUCCESS || !bench->context)
        return workbench_fail(bench, "this thread has no current CUDA context; call cudaSetDevice first");
    if (!WORKBENCH_CALL(bench, cuCtxGetDevice, &device))
        return false;

    bench->l2_bytes = attribute(bench, device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    bench->set_aside_max = attribute(bench, device, CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
    bench->window_max = attribute(bench, device, CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
    bench->multiprocessors = attribute(bench, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    bench->under_mps = attribute(bench, device, CU_DEVICE_ATTRIBUTE_MPS_ENABLED);
    bench->scratch_bytes = (SCRATCH_IN_L2_SIZES * bench->l2_bytes / SWEEP_BLOCK_BYTES + 1) * SWEEP_BLOCK_BYTES;
    return true;
}

bool workbench_open(struct workbench *bench)
{
    return workbench_attach(bench) && WORKBENCH_CALL(bench, cuModuleLoadData, &bench->module, embedded_kernels) &&
           WORKBENCH_CALL(bench, cuModuleGetFunction, &bench->hold, bench->module, "hold") &&
           WORKBENCH_CALL(bench, cuModuleGetFunction, &bench->sweep, bench->module, "sweep") &&
           WORKBENCH_CALL(bench, cuModuleGetFunction, &bench->probe, bench->module, "probe") &&
           WORKBENCH_CALL(bench, cuEventCreate, &bench->start, CU_EVENT_DEFAULT) &&
           WORKBENCH_CALL(bench, cuEventCreate, &bench->stop, CU_EVENT_DEFAULT) &&
           WORKBENCH_CALL(bench, cuStreamCreate, &bench->stream, CU_STREAM_NON_BLOCKING) &&
           WORKBENCH_CALL(bench, cuMemAlloc, &bench->scratch, bench->scratch_bytes) &&
           WORKBENCH_CALL(bench, cuMemsetD8Async, bench->scratch, 0x5A, bench->scratch_bytes, bench->stream) &&
           WORKBENCH_CALL(bench, cuStreamSynchronize, bench->stream);
}

void workbench_free_scratch(struct workbench *bench)
{
    if (bench->scratch)
        bench->driver->cuMemFree(bench->scratch);
    bench->scratch = 0;
}

void workbench_close(struct workbench *bench)
{
    workbench_free_scratch(bench);
    if (bench->stream)
        bench->driver->cuStreamDestroy(bench->stream);
    if (bench->stop)
        bench->driver->cuEventDestroy(bench->stop);
    if (bench->start)
        bench->driver->cuEventDestroy(bench->start);
    if (bench->module)
        bench->driver->cuModuleUnload(bench->module);
    *bench = (struct workbench){0};
}

bool workbench_launch(struct workbench *bench, CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                      void **arguments)
{
    return WORKBENCH_CALL(bench, cuLaunchKernel, kernel, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, NULL);
}
