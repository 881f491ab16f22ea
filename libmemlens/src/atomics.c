#include "libmemlens/src/atomics.h"

enum { BLOCKS_PER_MULTIPROCESSOR = 4 };

bool time_atomics(struct gpu_tools *tools, const uint64_t *words, size_t count, unsigned timings,
                  struct timed_atomic *times)
{
    size_t word_bytes = count * sizeof *words, time_bytes = count * sizeof *times;
    size_t zeroed_bytes = time_bytes + sizeof(struct atomics_record);
    CUfunction kernel;
    CUdeviceptr memory;

    if (!TOOLS_CALL(tools, cuModuleGetFunction, &kernel, tools->module, "atomics") ||
        !TOOLS_CALL(tools, cuMemAlloc, &memory, word_bytes + zeroed_bytes))
        return false;

    struct atomics_plan plan = {(const uint64_t *)memory, count, tools->multiprocessors, timings, 0};
    CUdeviceptr device_times = memory + word_bytes, record = device_times + time_bytes;
    void *arguments[] = {&plan, &record, &device_times};
    bool done = TOOLS_CALL(tools, cuMemcpyHtoDAsync, memory, words, word_bytes, tools->stream) &&
                TOOLS_CALL(tools, cuMemsetD8Async, device_times, 0, zeroed_bytes, tools->stream) &&
                gpu_tools_launch(tools, kernel, BLOCKS_PER_MULTIPROCESSOR * tools->multiprocessors, 1, tools->stream,
                                 arguments) &&
                TOOLS_CALL(tools, cuMemcpyDtoHAsync, times, device_times, time_bytes, tools->stream) &&
                TOOLS_CALL(tools, cuStreamSynchronize, tools->stream);

    tools->driver->cuMemFree(memory);
    return done;
}
