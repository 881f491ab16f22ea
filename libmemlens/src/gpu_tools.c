#include "libmemlens/src/gpu_tools.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "kernels/probe.h"

enum { SCRATCH_IN_L2_SIZES = 4 };

bool gpu_tools_fail(struct gpu_tools *tools, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!tools->failure[0])
        vsnprintf(tools->failure, sizeof tools->failure, format, arguments);
    va_end(arguments);
    return false;
}

bool gpu_tools_check(struct gpu_tools *tools, const char *call, CUresult result)
{
    return result == CUDA_SUCCESS || gpu_tools_fail(tools, "%s: %s", call, driver_error_name(result));
}

/* 0 where the driver does not know the attribute. */
static unsigned attribute(const struct gpu_tools *tools, CUdevice device, CUdevice_attribute which)
{
    int value = 0;

    tools->driver->cuDeviceGetAttribute(&value, which, device);
    return value > 0 ? (unsigned)value : 0;
}

bool is_mig_name(const char *device_name)
{
    return strstr(device_name, " MIG ") != NULL;
}

bool gpu_tools_attach(struct gpu_tools *tools)
{
    CUdevice device;
    char name[128];

    *tools = (struct gpu_tools){.driver = driver_open()};
    if (!tools->driver)
        return gpu_tools_fail(tools, "no CUDA driver is installed");
    if (tools->driver->cuCtxGetCurrent(&tools->context) != CUDA_SUCCESS || !tools->context)
        return gpu_tools_fail(tools, "this thread has no current CUDA context; call cudaSetDevice first");
    if (!TOOLS_CALL(tools, cuCtxGetDevice, &device))
        return false;

    tools->l2_bytes = attribute(tools, device, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
    tools->is_mig = tools->driver->cuDeviceGetName(name, sizeof name, device) == CUDA_SUCCESS && is_mig_name(name);
    if (!tools->is_mig) /* MIG disables the set-aside, and nothing promises that its attribute then reads 0 */
        tools->set_aside_max = attribute(tools, device, CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE);
    tools->window_max = attribute(tools, device, CU_DEVICE_ATTRIBUTE_MAX_ACCESS_POLICY_WINDOW_SIZE);
    tools->multiprocessors = attribute(tools, device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    tools->under_mps = attribute(tools, device, CU_DEVICE_ATTRIBUTE_MPS_ENABLED);
    tools->scratch_bytes = (SCRATCH_IN_L2_SIZES * tools->l2_bytes / SWEEP_BLOCK_BYTES + 1) * SWEEP_BLOCK_BYTES;
    return true;
}

bool gpu_tools_load(struct gpu_tools *tools)
{
    return gpu_tools_attach(tools) && TOOLS_CALL(tools, cuModuleLoadData, &tools->module, embedded_kernels) &&
           TOOLS_CALL(tools, cuModuleGetFunction, &tools->hold, tools->module, "hold") &&
           TOOLS_CALL(tools, cuModuleGetFunction, &tools->sweep, tools->module, "sweep") &&
           TOOLS_CALL(tools, cuModuleGetFunction, &tools->probe, tools->module, "probe") &&
           TOOLS_CALL(tools, cuModuleGetFunction, &tools->mark, tools->module, "mark") &&
           TOOLS_CALL(tools, cuModuleGetFunction, &tools->checksum, tools->module, "checksum");
}

bool gpu_tools_open(struct gpu_tools *tools)
{
    return gpu_tools_load(tools) && TOOLS_CALL(tools, cuEventCreate, &tools->start, CU_EVENT_DEFAULT) &&
           TOOLS_CALL(tools, cuEventCreate, &tools->stop, CU_EVENT_DEFAULT) &&
           TOOLS_CALL(tools, cuStreamCreate, &tools->stream, CU_STREAM_NON_BLOCKING) &&
           TOOLS_CALL(tools, cuMemAlloc, &tools->scratch, tools->scratch_bytes) &&
           TOOLS_CALL(tools, cuMemsetD8Async, tools->scratch, 0x5A, tools->scratch_bytes, tools->stream) &&
           TOOLS_CALL(tools, cuStreamSynchronize, tools->stream);
}

void gpu_tools_free_scratch(struct gpu_tools *tools)
{
    if (tools->scratch)
        tools->driver->cuMemFree(tools->scratch);
    tools->scratch = 0;
}

void gpu_tools_close(struct gpu_tools *tools)
{
    gpu_tools_free_scratch(tools);
    if (tools->stream)
        tools->driver->cuStreamDestroy(tools->stream);
    if (tools->stop)
        tools->driver->cuEventDestroy(tools->stop);
    if (tools->start)
        tools->driver->cuEventDestroy(tools->start);
    if (tools->module)
        tools->driver->cuModuleUnload(tools->module);
    *tools = (struct gpu_tools){0};
}

bool gpu_tools_wait(struct gpu_tools *tools)
{
    return gpu_tools_check(tools, "cuCtxSynchronize", tools->driver->cuCtxSynchronize());
}

bool gpu_tools_launch(struct gpu_tools *tools, CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                      void **arguments)
{
    return TOOLS_CALL(tools, cuLaunchKernel, kernel, blocks, 1, 1, threads, 1, 1, 0, stream, arguments, NULL);
}
