/* What the GPU benchmarks share. Functions that return false have ended the case. */
#ifndef SUITE_COMMON_GPU_SUPPORT_H
#define SUITE_COMMON_GPU_SUPPORT_H

#include "harness/trial/gpu.h"
#include "kernels/access.h"
#include "kernels/bandwidth.h"
#include "kernels/launch.h"

/* The cell's hint, route, property and share; the share is the number that it begins with, or else 1. */
struct access cell_access(const struct cell *cell);

/* Skips the case if this toolkit would give the kernel a property that can fault the GPU, or if the build's code is
 * for GPUs that lack the instructions. */
bool access_is_safe(struct trial *t, struct access access);

/* The route `mark`. */
bool mark_array(struct trial *t, const void *array, size_t bytes, cudaStream_t stream);

/* As trial_runtime_ok, except that code which this build lacks for the GPU is a skip. */
bool launch_ok(struct trial *t, const char *call, cudaError_t result);

/* Where kernels leave what verification reads. It lies in the trial's scratch memory. */
struct evidence {
    struct sums sums;
    struct audit audit;
    struct tickets tickets;
};

struct evidence *device_evidence(const struct trial *t);
bool clear_evidence(struct trial *t, cudaStream_t stream);

/* Waits for the stream. */
bool fetch_evidence(struct trial *t, cudaStream_t stream, struct audit *audit, uint32_t *sum);

/* Checks what a bandwidth kernel has made in the `passes` since the evidence was cleared. */
bool gpu_kernel_verified(struct trial *t, const struct kernel_job *job, uint64_t passes, cudaStream_t stream);

#endif
