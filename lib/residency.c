/* The public face of the probe. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/probe.h"

struct memlens_residency {
    struct workbench bench;
    struct probe probe;
    CUstream stream;
};

static int calibrate(struct memlens_residency *residency, const void *buffer, size_t bytes)
{
    struct workbench *bench = &residency->bench;
    CUdeviceptr on_device = 0;
    int status = workbench_attach(bench) ? check_stream(bench, residency->stream) : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = check_buffer(bench, buffer, bytes, &on_device);
    if (status != MEMLENS_OK)
        return status;
    if (!workbench_open(bench))
        return MEMLENS_CUDA_FAILED;
    status = probe_calibrate(&residency->probe, bench, on_device, bytes, residency->stream);
    workbench_free_scratch(bench);
    return status;
}

int memlens_residency_create(const void *buffer, size_t bytes, void *stream, struct memlens_residency **residency,
                             struct memlens_error *error)
{
    if (!residency)
        return refuse(MEMLENS_INVALID_ARGUMENT, "`residency` is NULL", error);
    *residency = calloc(1, sizeof **residency);
    if (!*residency)
        return refuse(MEMLENS_OUT_OF_MEMORY, "out of host memory", error);
    (*residency)->stream = stream;

    int status = conclude(calibrate(*residency, buffer, bytes), &(*residency)->bench, error);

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
        return refuse(MEMLENS_INVALID_ARGUMENT, "`residency` or `reading` is NULL", error);

    struct workbench *bench = &residency->bench;
    CUcontext popped;

    bench->failure[0] = '\0';
    if (!WORKBENCH_CALL(bench, cuCtxPushCurrent, bench->context))
        return conclude(MEMLENS_CUDA_FAILED, bench, error);

    int status = check_stream(bench, residency->stream);

    if (status == MEMLENS_OK)
        status = probe_read(&residency->probe, residency->stream, reading);
    bench->driver->cuCtxPopCurrent(&popped);
    return conclude(status, bench, error);
}

void memlens_residency_destroy(struct memlens_residency *residency)
{
    const struct driver *driver = driver_open();
    CUcontext context = residency ? residency->bench.context : NULL;

    if (context && driver->cuCtxPushCurrent(context) == CUDA_SUCCESS) {
        probe_close(&residency->probe);
        workbench_close(&residency->bench);
        driver->cuCtxPopCurrent(&context);
    }
    free(residency);
}
