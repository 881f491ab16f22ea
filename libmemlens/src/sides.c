/* The public functions of the map of L2's sides. */
#include <stdlib.h>
#include <string.h>

#include "libmemlens/src/arguments.h"
#include "libmemlens/src/side_rule.h"

struct memlens_sides {
    CUcontext context;
    CUdeviceptr on_device; /* the two tables, as here */
    struct memlens_side_map map;
    unsigned char tables[]; /* of the multiprocessors, and then of the pages */
};

/* An atomic on memory that is mapped for reading only would ruin the caller's context. Managed memory can move. */
static bool is_own_and_writable(struct gpu_tools *tools, CUdevice device, CUdeviceptr address)
{
    unsigned type = 0, managed = 0;
    int holder = -1;
    uint64_t access = 0;
    CUpointer_attribute asked[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                   CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_ACCESS_FLAGS};
    void *answers[] = {&type, &managed, &holder, &access};

    return tools->driver->cuPointerGetAttributes(sizeof asked / sizeof *asked, asked, answers, address) ==
               CUDA_SUCCESS &&
           type == CU_MEMORYTYPE_DEVICE && !managed && holder == device &&
           access != CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ;
}

static int check_arguments(struct gpu_tools *tools, void *buffer, size_t bytes, CUstream stream)
{
    CUdeviceptr start = 0;
    CUdevice device;
    int status = gpu_tools_attach(tools) && TOOLS_CALL(tools, cuCtxGetDevice, &device) ? check_stream(tools, stream)
                                                                                       : MEMLENS_CUDA_FAILED;

    if (status == MEMLENS_OK)
        status = check_buffer(tools, buffer, bytes, &start);
    if (status != MEMLENS_OK)
        return status;
    if ((start | bytes) % sizeof(uint32_t)) {
        gpu_tools_fail(tools, "the buffer's address and size must be multiples of 4");
        return MEMLENS_INVALID_ARGUMENT;
    }
    for (CUdeviceptr at = start; at < start + bytes; at = (at / MEMLENS_PAGE_BYTES + 1) * MEMLENS_PAGE_BYTES) {
        if (!is_own_and_writable(tools, device, at)) {
            gpu_tools_fail(tools, "only this GPU's own, writable memory has sides, and no managed memory");
            return MEMLENS_INVALID_ARGUMENT;
        }
    }
    return MEMLENS_OK;
}

static int make_map(struct gpu_tools *tools, uintptr_t buffer, size_t bytes, struct memlens_sides **made)
{
    size_t table_bytes = PROBE_MULTIPROCESSORS + pages_under(buffer, bytes);
    struct memlens_sides *sides = *made = calloc(1, sizeof *sides + table_bytes);
    struct side_rule rule;

    if (!sides) {
        gpu_tools_fail(tools, "out of host memory");
        return MEMLENS_OUT_OF_MEMORY;
    }

    unsigned char *pages = sides->tables + PROBE_MULTIPROCESSORS;
    int status = side_rule_learn(tools, &rule);

    if (status == MEMLENS_OK)
        status = side_rule_map(tools, &rule, buffer, bytes, pages);
    if (status != MEMLENS_OK)
        return status;
    memcpy(sides->tables, rule.sides, sizeof rule.sides);
    sides->context = tools->context;
    sides->map = (struct memlens_side_map){sides->tables, pages, buffer - buffer % MEMLENS_PAGE_BYTES, rule.mask,
                                           rule.multiprocessor_count};
    return TOOLS_CALL(tools, cuMemAlloc, &sides->on_device, table_bytes) &&
                   TOOLS_CALL(tools, cuMemcpyHtoDAsync, sides->on_device, sides->tables, table_bytes, tools->stream) &&
                   TOOLS_CALL(tools, cuStreamSynchronize, tools->stream)
               ? MEMLENS_OK
               : MEMLENS_CUDA_FAILED;
}

int memlens_sides_create(void *buffer, size_t bytes, void *stream, struct memlens_sides **sides,
                         struct memlens_error *error)
{
    struct gpu_tools tools;

    if (!sides)
        return pass_on_cause(MEMLENS_INVALID_ARGUMENT, "`sides` is NULL", error);
    *sides = NULL;

    int status = check_arguments(&tools, buffer, bytes, stream);

    if (status == MEMLENS_OK)
        status = TOOLS_CALL(&tools, cuStreamSynchronize, stream) && gpu_tools_load(&tools) &&
                         TOOLS_CALL(&tools, cuStreamCreate, &tools.stream, CU_STREAM_NON_BLOCKING)
                     ? make_map(&tools, (uintptr_t)buffer, bytes, sides)
                     : MEMLENS_CUDA_FAILED;
    pass_on_failure(status, &tools, error);
    gpu_tools_close(&tools);
    if (status != MEMLENS_OK) {
        memlens_sides_destroy(*sides);
        *sides = NULL;
    }
    return status;
}

struct memlens_side_map memlens_sides_for_host(const struct memlens_sides *sides)
{
    return sides->map;
}

struct memlens_side_map memlens_sides_for_kernel(const struct memlens_sides *sides)
{
    struct memlens_side_map map = sides->map;

    map.multiprocessors = (const unsigned char *)sides->on_device;
    map.pages = map.multiprocessors + PROBE_MULTIPROCESSORS;
    return map;
}

void memlens_sides_destroy(struct memlens_sides *sides)
{
    const struct driver *driver = driver_open();
    CUcontext popped;

    if (sides && sides->on_device && driver->cuCtxPushCurrent(sides->context) == CUDA_SUCCESS) {
        driver->cuMemFree(sides->on_device);
        driver->cuCtxPopCurrent(&popped);
    }
    free(sides);
}
