#include "libmemlens/src/timer.h"

#include <stdint.h>

#include "libmemlens/src/statistics.h"

enum { OVERHEAD_SAMPLES = 15 };

static bool hold(struct gpu_tools *tools, CUstream stream, uint64_t duration_ns)
{
    void *arguments[] = {&duration_ns};

    return gpu_tools_launch(tools, tools->hold, 1, 1, stream, arguments);
}

bool timer_start(struct gpu_tools *tools, CUstream stream)
{
    return hold(tools, stream, TIMER_HOLD_NS) && TOOLS_CALL(tools, cuEventRecord, tools->start, stream);
}

bool timer_stop(struct gpu_tools *tools, CUstream stream, double *seconds)
{
    float milliseconds = 0;
    bool done = TOOLS_CALL(tools, cuEventRecord, tools->stop, stream) &&
                TOOLS_CALL(tools, cuEventSynchronize, tools->stop) &&
                TOOLS_CALL(tools, cuEventElapsedTime, &milliseconds, tools->start, tools->stop);

    *seconds = milliseconds * 1e-3;
    return done;
}

bool timer_launch_overhead(struct gpu_tools *tools, CUstream stream, double *seconds)
{
    double samples[OVERHEAD_SAMPLES];

    for (size_t i = 0; i < OVERHEAD_SAMPLES; i++)
        if (!timer_start(tools, stream) || !hold(tools, stream, 0) || !timer_stop(tools, stream, &samples[i]))
            return false;
    *seconds = median_in_place(samples, OVERHEAD_SAMPLES);
    return true;
}
