/* What timing, cache control and the probe need in one CUDA context: kernels, events, a stream and scratch memory. */
#ifndef LIB_GPU_TOOLS_H
#define LIB_GPU_TOOLS_H

#include <stdbool.h>
#include <stddef.h>

#include "libmemlens/src/driver.h"

/* Functions that take the tools return false after noting the cause in `failure`. The first cause is kept. */
struct gpu_tools {
    const struct driver *driver;
    CUcontext context;
    CUmodule module;
    CUfunction hold, sweep, probe, mark, checksum;
    CUevent start, stop;
    CUstream stream; /* private, so it never carries an access-policy window */
    CUdeviceptr scratch;
    size_t scratch_bytes; /* enough to displace all of L2 */
    size_t l2_bytes, set_aside_max, window_max;
    unsigned multiprocessors;
    bool under_mps, is_mig;
    char failure[200];
};

/* No attribute tells a MIG slice. The driver puts its profile in the name. */
bool is_mig_name(const char *device_name);

/* Prepares the tools for the set-aside and windows only, in the thread's current context. They then need no closing. */
bool gpu_tools_attach(struct gpu_tools *tools);

/* The first also loads the kernels, and the second prepares everything. Close the tools even if these fail. */
bool gpu_tools_load(struct gpu_tools *tools);
bool gpu_tools_open(struct gpu_tools *tools);
void gpu_tools_free_scratch(struct gpu_tools *tools);
void gpu_tools_close(struct gpu_tools *tools);

bool gpu_tools_fail(struct gpu_tools *tools, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool gpu_tools_check(struct gpu_tools *tools, const char *call, CUresult result);
#define TOOLS_CALL(tools, name, ...) gpu_tools_check(tools, #name, (tools)->driver->name(__VA_ARGS__))

/* Waits for all work in the context. */
bool gpu_tools_wait(struct gpu_tools *tools);

bool gpu_tools_launch(struct gpu_tools *tools, CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                      void **arguments);

#endif
