/* Kernels in which a reused hot set competes with traffic that passes through once. */
#ifndef KERNELS_REUSE_H
#define KERNELS_REUSE_H

#include "kernels/access.h"
#include "kernels/bandwidth.h"
#include "kernels/launch.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { REUSE_ROW_BYTES = 256 };

/* What is added to each element of the traffic on its way from `in` to `out`. */
enum reuse_pattern {
    REUSE_NOTHING,
    REUSE_SWEEP,  /* the hot set, over and over in order */
    REUSE_GATHER, /* a random row of the hot set */
};

struct reuse_job {
    enum reuse_pattern pattern;
    void *hot, *in, *out;
    uint64_t hot_bytes, traffic_bytes; /* whole rows; under 4 GiB and 32 GiB */
};

struct reuse_launch {
    struct access hot, traffic; /* if both have hints, they are persisting and streaming, by one route */
    const struct cudaAccessPolicyWindow *window; /* as a launch attribute, or NULL */
    unsigned threads;                            /* in the grid of reuse_combine; 0 for one to each vector */
    cudaStream_t stream;
};

cudaError_t reuse_combine(const struct reuse_job *job, const struct reuse_launch *launch);

/* Adds up the hot set. */
cudaError_t reuse_read_hot(const struct reuse_job *job, const struct reuse_launch *launch, struct sums *sums);

/* cuda::apply_access_property on the hot set, with HINT_PERSISTING or HINT_NORMAL. */
cudaError_t reuse_apply(const struct reuse_job *job, enum hint hint, cudaStream_t stream);

cudaError_t reuse_fill_inputs(const struct reuse_job *job, cudaStream_t stream);
cudaError_t reuse_poison_output(const struct reuse_job *job, cudaStream_t stream);

/* Adds to `audit`, which is in device memory. Its sum is that of the hot set. */
cudaError_t reuse_audit(const struct reuse_job *job, struct audit *audit, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
