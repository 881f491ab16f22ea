#include "harness/memory/stopwatch.h"

#include "base/support/text.h"
#include "libmemlens/src/clock.h"

static _Thread_local struct {
    const char *call;
    double start, seconds;
    bool running;
} watch;

void stopwatch_watch(const char *call)
{
    watch.call = call;
    watch.seconds = 0;
}

double stopwatch_read(void)
{
    watch.call = NULL;
    return watch.seconds;
}

void stopwatch_start(const char *call)
{
    watch.running = watch.call && same_string(call, watch.call);
    if (watch.running)
        watch.start = clock_seconds();
}

void stopwatch_stop(void)
{
    if (watch.running)
        watch.seconds += clock_seconds() - watch.start;
}
