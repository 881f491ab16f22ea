#include "lib/timer.h"

#include <stdint.h>

#include "lib/statistics.h"

enum { HOLD_NS = 60000, OVERHEAD_SAMPLES = 15 };

static bool hold(struct workbench *bench, CUstream stream, uint64_t duration_ns)
{
    void *arguments[] = {&duration_ns};

    return workbench_launch(bench, bench->hold, 1, 1, stream, arguments);
}

bool timer_start(struct workbench *bench, CUstream stream)
{
    return hold(bench, stream, HOLD_NS) && WORKBENCH_CALL(bench, cuEventRecord, bench->start, stream);
}

bool timer_stop(struct workbench *bench, CUstream stream, double *seconds)
{
    float milliseconds = 0;
    bool done = WORKBENCH_CALL(bench, cuEventRecord, bench->stop, stream) &&
                WORKBENCH_CALL(bench, cuEventSynchronize, bench->stop) &&
                WORKBENCH_CALL(bench, cuEventElapsedTime, &milliseconds, bench->start, bench->stop);

    *seconds = milliseconds * 1e-3;
    return done;
}

bool timer_launch_overhead(struct workbench *bench, CUstream stream, double *seconds)
{
    double samples[OVERHEAD_SAMPLES];

    for (size_t i = 0; i < OVERHEAD_SAMPLES; i++)
        if (!timer_start(bench, stream) || !hold(bench, stream, 0) || !timer_stop(bench, stream, &samples[i]))
            return false;
    *seconds = median_in_place(samples, OVERHEAD_SAMPLES);
    return true;
}
