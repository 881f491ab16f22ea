/* The CUDA side of a trial, for cases that need the GPU. Functions that return false or NULL have ended the case. */
#ifndef HARNESS_TRIAL_GPU_H
#define HARNESS_TRIAL_GPU_H

#include <cuda_runtime_api.h>

#include "harness/trial/trial.h"
#include "libmemlens/src/gpu_tools.h"

/* For calls that must succeed. A failure ends the case with a row that names the call; see trial_refused. */
#define RUNTIME_OK(t, name, ...) trial_runtime_ok(t, #name, name(__VA_ARGS__))
#define DRIVER_OK(t, name, ...) trial_driver_ok(t, #name, driver_open()->name(__VA_ARGS__))
bool trial_runtime_ok(struct trial *t, const char *call, cudaError_t result);
bool trial_driver_ok(struct trial *t, const char *call, CUresult result);

/* A new non-blocking stream, which the trial destroys. */
cudaStream_t trial_stream(struct trial *t);

/* Has the trial destroy a stream that the case made in its own way. */
void trial_adopt_stream(struct trial *t, cudaStream_t stream);

/* The library's tools, and the check for a function that took them. Not for cases in a fresh process. */
struct gpu_tools *trial_tools(const struct trial *t);
bool trial_tools_ok(struct trial *t, bool succeeded);

/* A little device memory for counters and checksums; the same for every case, and not cleared. */
enum { TRIAL_SCRATCH_BYTES = 1 << 20 };
void *trial_scratch(const struct trial *t);
/* As much pinned memory, which every GPU reaches at the same address. */
void *trial_host_scratch(struct trial *t);

#endif
