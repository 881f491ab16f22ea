#include "libmemlens/src/guard.h"

#include <stdlib.h>

enum { BLOCKS_PER_MULTIPROCESSOR = 8 };

#define CHANGED "the step changes hot data, and would run many more times; "
#define IF_MEANT ", or set `changes_hot` if that is meant, as in a stencil"

static bool add_up(struct gpu_tools *tools, struct shape buffer, CUdeviceptr total)
{
    uint64_t needed = buffer.bytes / SECTOR_BYTES / CHECKSUM_THREADS + 1;
    unsigned most = BLOCKS_PER_MULTIPROCESSOR * tools->multiprocessors;
    void *arguments[] = {&buffer, &total};

    return gpu_tools_launch(tools, tools->checksum, needed < most ? (unsigned)needed : most, CHECKSUM_THREADS,
                            tools->stream, arguments);
}

/* The step may write in any stream, so all of them are waited for. */
static bool take_sums(const struct guard *guard, struct applier *applier, uint64_t *sums)
{
    struct gpu_tools *tools = &applier->tools;
    size_t bytes = applier->hot.count * sizeof *sums;
    bool fine = gpu_tools_wait(tools) && TOOLS_CALL(tools, cuMemsetD8Async, guard->on_device, 0, bytes, tools->stream);

    for (size_t i = 0; fine && i < applier->hot.count; i++)
        fine = add_up(tools, applier->hot.buffers[i], guard->on_device + i * sizeof *sums);
    return fine && TOOLS_CALL(tools, cuMemcpyDtoHAsync, sums, guard->on_device, bytes, tools->stream) &&
           TOOLS_CALL(tools, cuStreamSynchronize, tools->stream);
}

static bool take_first_sums(struct guard *guard, struct applier *applier)
{
    size_t count = applier->hot.count;

    guard->sums = calloc(2 * count, sizeof *guard->sums);
    if (!guard->sums)
        return gpu_tools_fail(&applier->tools, "out of host memory");
    return TOOLS_CALL(&applier->tools, cuMemAlloc, &guard->on_device, count * sizeof *guard->sums) &&
           take_sums(guard, applier, guard->sums);
}

bool guard_check(struct guard *guard, struct applier *applier, const struct memlens_setting *setting)
{
    size_t count = applier->hot.count;

    if (applier->program.changes_hot)
        return true;
    if (!APPLIER_CALL(applier, reset, setting))
        return false;
    if (!guard->sums)
        return take_first_sums(guard, applier);
    if (!take_sums(guard, applier, guard->sums + count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (guard->sums[i] != guard->sums[count + i])
            return applier_refuse(applier,
                                  applier->program.reset ? CHANGED "let `reset` put all of it back" IF_MEANT
                                                         : CHANGED "give a `reset` that puts it back" IF_MEANT,
                                  i);
    return true;
}

void guard_close(struct guard *guard, struct applier *applier)
{
    if (guard->on_device)
        applier->tools.driver->cuMemFree(guard->on_device);
    free(guard->sums);
    *guard = (struct guard){0};
}
