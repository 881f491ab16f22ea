#include "lib/arguments.h"

#include <stdio.h>

/* Mappings come in granules of at least this size, so no hole can hide between two queries. */
enum { GRANULE_BYTES = 2 << 20 };

struct place {
    CUdeviceptr alias, range_start;
    unsigned type;
};

static bool is_reachable(struct workbench *bench, CUdeviceptr address, struct place *place)
{
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                   CU_POINTER_ATTRIBUTE_MEMORY_TYPE};
    void *answers[] = {&place->alias, &place->range_start, &place->type};

    *place = (struct place){0};
    return bench->driver->cuPointerGetAttributes(3, asked, answers, address) == CUDA_SUCCESS && place->type &&
           place->alias;
}

int check_buffer(struct workbench *bench, const void *buffer, size_t bytes, CUdeviceptr *on_device)
{
    CUdeviceptr start = (CUdeviceptr)buffer;
    struct place first, later;

    if (!bytes || start + bytes < start || !is_reachable(bench, start, &first)) {
        workbench_fail(bench, "%zu bytes at %p are not CUDA memory that this context can reach", bytes, buffer);
        return MEMLENS_INVALID_ARGUMENT;
    }
    for (size_t offset = bytes - 1; offset; offset -= offset < GRANULE_BYTES ? offset : GRANULE_BYTES) {
        if (!is_reachable(bench, start + offset, &later) || later.range_start != first.range_start) {
            workbench_fail(bench, "the allocation at %p does not hold %zu mapped bytes", buffer, bytes);
            return MEMLENS_INVALID_ARGUMENT;
        }
    }
    *on_device = first.alias;
    return MEMLENS_OK;
}

int check_stream(struct workbench *bench, CUstream stream)
{
    CUstreamCaptureStatus capture;

    if (!WORKBENCH_CALL(bench, cuStreamIsCapturing, stream, &capture))
        return MEMLENS_CUDA_FAILED;
    if (capture == CU_STREAM_CAPTURE_STATUS_NONE)
        return MEMLENS_OK;
    workbench_fail(bench, "the stream is being captured");
    return MEMLENS_INVALID_ARGUMENT;
}

int refuse(int status, const char *cause, struct memlens_error *error)
{
    if (error)
        snprintf(error->message, sizeof error->message, "%s", cause);
    return status;
}

int conclude(int status, const struct workbench *bench, struct memlens_error *error)
{
    return refuse(status, status == MEMLENS_OK ? "" : bench->failure, error);
}
