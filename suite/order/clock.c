/*
 * Every figure of a kernel rests on event times. An event happens between the call that records it and the end of the
 * wait for it, so the host's clock gives two limits for the time between two events. A delay only parts those limits.
 */
#include <time.h>
#include <unistd.h>

#include "suite/common/check_support.h"

/* Two crystals agree a hundred times better than this. */
#define TOLERANCE 0.005

enum { FIRST_PAUSE_MICROSECONDS = 25000, ATTEMPTS = 6, TIMES_TO_BE_SURE = 3 };

struct span {
    double least, most;
};

/* A time server may change the pace of the ordinary monotonic clock by some percent. */
static double raw_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* After a pause the first call is slow, so the event is recorded twice. */
static bool stamp(struct trial *t, cudaEvent_t event, cudaStream_t stream, struct span *when)
{
    for (int i = 0; i < 2; i++) {
        when->least = raw_seconds();
        if (!RUNTIME_OK(t, cudaEventRecord, event, stream) || !RUNTIME_OK(t, cudaEventSynchronize, event))
            return false;
        when->most = raw_seconds();
    }
    return true;
}

/* Gives the limits of the events' pace over the host's. */
static bool compare_clocks(struct trial *t, const cudaEvent_t events[2], cudaStream_t stream, useconds_t pause,
                           struct span *pace)
{
    struct span start, end;
    float milliseconds;

    if (!stamp(t, events[0], stream, &start))
        return false;
    usleep(pause);
    if (!stamp(t, events[1], stream, &end) || !RUNTIME_OK(t, cudaEventElapsedTime, &milliseconds, events[0], events[1]))
        return false;
    *pace =
        (struct span){milliseconds * 1e-3 / (end.most - start.least), milliseconds * 1e-3 / (end.least - start.most)};
    return true;
}

/* Either clock may be set or stopped once, as when a virtual machine is paused, so one disagreement is no failure. */
static void keeps_time(struct trial *t)
{
    const cudaEvent_t events[] = {trial_event(t, cudaEventDefault), trial_event(t, cudaEventDefault)};
    cudaStream_t stream = trial_stream(t);
    int disagreements = 0;
    struct span pace;

    for (int attempt = 0; attempt < ATTEMPTS && !t->ended; attempt++) {
        if (!compare_clocks(t, events, stream, (useconds_t)FIRST_PAUSE_MICROSECONDS << attempt, &pace))
            return;

        bool agrees = pace.least > 1 - TOLERANCE && pace.most < 1 + TOLERANCE;

        disagreements += pace.least > 1 + TOLERANCE || pace.most < 1 - TOLERANCE;
        if (agrees || disagreements == TIMES_TO_BE_SURE) {
            expect_that(t, "pace", agrees, "expected the host's times, got %.3f to %.3f times those", pace.least,
                        pace.most);
            return;
        }
    }
    trial_deny(t, "the host or the GPU is too busy to hold the clocks against each other");
}

const struct check order_clock = {
    .id = "order/clock",
    .claim = "The time between two events is within 0.5% of what the host's clock says.",
    .source = "cudaEventElapsedTime",
    .needs = NEEDS_GPU,
    .run = keeps_time,
};
