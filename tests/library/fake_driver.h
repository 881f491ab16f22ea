/* A driver with a set-aside, one stream's window and a clock, for libmemlens without a GPU. */
#ifndef TESTS_LIBRARY_FAKE_DRIVER_H
#define TESTS_LIBRARY_FAKE_DRIVER_H

#include <stdbool.h>

#include "lib/driver.h"

enum { FAKE_STEP = 4 << 20, FAKE_SET_ASIDE_MAX = 32 << 20, FAKE_WINDOW_MAX = 128 << 20 };

extern struct fake_gpu {
    CUcontext context;
    size_t set_aside;
    CUaccessPolicyWindow window;
    bool under_mps, capturing;
    double seconds;           /* work adds to it */
    int resets;               /* of persisting lines */
    int held;                 /* allocations, events, streams and modules that are not yet given back */
    long calls, failing_call; /* the call with that number fails, from 1 */
} fake_gpu;

/* A context with a set-aside of one step and no window. */
void fake_gpu_start(void);

#endif
