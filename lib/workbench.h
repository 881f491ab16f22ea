/* What timing, cache control and the probe need in one CUDA context: kernels, events, a stream and scratch memory. */
#ifndef LIB_WORKBENCH_H
#define LIB_WORKBENCH_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/driver.h"

/* Functions that take a workbench return false after noting the cause in `failure`. The first cause is kept. */
struct workbench {
    const struct driver *driver;
    CUcontext context;
    CUmodule module;
    CUfunction hold, sweep, probe;
    CUevent start, stop;
    CUstream stream; /* private, so it never carries an access-policy window */
    CUdeviceptr scratch;
    size_t scratch_bytes; /* enough to displace all of L2 */
    size_t l2_bytes, set_aside_max, window_max;
    unsigned multiprocessors;
    bool under_mps;
    char failure[200];
};

/* Enough for the set-aside and windows, in the calling thread's current context. Takes nothing that needs closing. */
bool workbench_attach(struct workbench *bench);

/* The same with everything else. Close it whether or not this succeeds. */
bool workbench_open(struct workbench *bench);
void workbench_free_scratch(struct workbench *bench);
void workbench_close(struct workbench *bench);

bool workbench_fail(struct workbench *bench, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool workbench_check(struct workbench *bench, const char *call, CUresult result);
#define WORKBENCH_CALL(bench, name, ...) workbench_check(bench, #name, (bench)->driver->name(__VA_ARGS__))

bool workbench_launch(struct workbench *bench, CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                      void **arguments);

#endif
