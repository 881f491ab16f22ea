#include "libmemlens/src/arguments.h"

#include <stdio.h>

/* Mappings come in granules of at least this size, so no hole can hide between two queries. */
enum { GRANULE_BYTES = 2 << 20 };

struct place {
    CUdeviceptr alias, range_start;
    unsigned type;
};

static bool is_reachable(struct gpu_tools *tools, CUdeviceptr address, struct place *place)
{
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
    void *answers[] = {&place->alias, &place->range_start, &place->type};

    *place = (struct place){0};
    return tools->driver->cuPointerGetAttributes(3, asked, answers, address) == CUDA_SUCCESS && place->type &&
           place->alias;
}

int check_buffer(struct gpu_tools *tools, const void *buffer, size_t bytes, CUdeviceptr *on_device)
{
    CUdeviceptr start = (CUdeviceptr)buffer;
    struct place first, later;

    if (!bytes || start + bytes < start || !is_reachable(tools, start, &first)) {
        gpu_tools_fail(tools, "%zu bytes at %p are not CUDA memory that this context can reach", bytes, buffer);
        return MEMLENS_INVALID_ARGUMENT;
    }
    for (size_t offset = bytes - 1; offset; offset -= offset < GRANULE_BYTES ? offset : GRANULE_BYTES) {
        if (!is_reachable(tools, start + offset, &later) || later.range_start != first.range_start) {
            gpu_tools_fail(tools, "the allocation at %p does not hold %zu mapped bytes", buffer, bytes);
            return MEMLENS_INVALID_ARGUMENT;
        }
    }
    *on_device = first.alias;
    return MEMLENS_OK;
}

int check_stream(struct gpu_tools *tools, CUstream stream)
{
    CUstreamCaptureStatus capture;

    if (!TOOLS_CALL(tools, cuStreamIsCapturing, stream, &capture))
        return MEMLENS_CUDA_FAILED;
    if (capture == CU_STREAM_CAPTURE_STATUS_NONE)
        return MEMLENS_OK;
    gpu_tools_fail(tools, "the stream is being captured");
    return MEMLENS_INVALID_ARGUMENT;
}

int pass_on_cause(int status, const char *cause, struct memlens_error *error)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", cause);
    return status;
}

int pass_on_failure(int status, const struct gpu_tools *tools, struct memlens_error *error)
{
    return pass_on_cause(status, status == MEMLENS_OK ? "" : tools->failure, error);
}
