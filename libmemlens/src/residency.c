/* The public functions of the residency probe. */
#include <stdlib.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/probe.h"

struct memlens_residency {
    struct gpu_tools tools;
    struct probe probe;
    CUstream stream;
};

static int calibrate(struct memlens_residency *residency, const void *buffer, size_t bytes)
{
    struct gpu_tools *tools = &residency->tools;
    CUdeviceptr on_device = 0;
    int status = gpu_tools_attach(tools) ? check_stream(tools, residency->stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = check_buffer(tools, buffer, bytes, &on_device);
    if (status != MEMLENS_OK)
        return status;
    if (!gpu_tools_open(tools))
        return MEMLENS_CUDA_FAILED;
    status = probe_calibrate(&residency->probe, tools, on_device, bytes, residency->stream);
    gpu_tools_free_scratch(tools);
    return status;
}

int memlens_residency_create(const void *buffer, size_t bytes, void *stream, struct memlens_residency **residency,
                             struct memlens_error *error)
{
    if (!residency)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`residency` is NULL", error);
    *residency = calloc(1, sizeof **residency);
    if (!*residency)
        return pass_on_cause(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);
    (*residency)->stream = stream;

    int status = pass_on_failure(calibrate(*residency, buffer, bytes), &(*residency)->tools, error);

    if (status != MEMLENS_OK) {
        memlens_residency_destroy(*residency);
        *residency = NULL;
    }
    return status;
}

int memlens_residency_read(struct memlens_residency *residency, struct memlens_reading *reading,
                           struct memlens_error *error)
{
    if (!residency || !reading)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`residency` or `reading` is NULL", error);

    struct gpu_tools *tools = &residency->tools;
    CUcontext popped;

    tools->failure[0] = '\0';
    if (!TOOLS_CALL(tools, cuCtxPushCurrent, tools->context))
        return pass_on_failure(MEMLENS_CUDA_FAILED, tools, error);

    int status = check_stream(tools, residency->stream);

    if (status == MEMLENS_OK)
        status = probe_read(&residency->probe, residency->stream, reading);
    tools->driver->cuCtxPopCurrent(&popped);
    return pass_on_failure(status, tools, error);
}

void memlens_residency_destroy(struct memlens_residency *residency)
{
    const struct driver *driver = driver_open();
    CUcontext context = residency ? residency->tools.context : NULL;

    if (context && driver->cuCtxPushCurrent(context) == CUDA_SUCCESS) {
        probe_close(&residency->probe);
        gpu_tools_close(&residency->tools);
        driver->cuCtxPopCurrent(&context);
    }
    free(residency);
}
