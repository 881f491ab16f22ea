/* Kernels in which a reused hot set competes with traffic that passes through once. */
#ifndef KERNELS_REUSE_H
#define KERNELS_REUSE_H

#include "kernels/access.h"
#include "kernels/bandwidth.h"
#include "kernels/launch.h"
#include "kernels/staging.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { REUSE_ROW_BYTES = STAGED_ROW_BYTES };

/* What the traffic has to do with the hot set. */
enum reuse_pattern {
    REUSE_NOTHING, /* it is copied from `in` to `out` */
    REUSE_SWEEP,   /* on that way the hot set is added, over and over in order */
    REUSE_GATHER,  /* or a random row of the hot set */
    REUSE_COUNT,   /* each vector of `in` adds 1 to a word of the hot set that its value picks; there is no `out` */
};

struct reuse_job {
    enum reuse_pattern pattern;
    void *hot, *in, *out;
    uint64_t hot_bytes, traffic_bytes; /* whole rows; under 4 GiB and 32 GiB */
    uint64_t hot_start, in_start;      /* the words of their patterns at which the two arrays begin */
    const struct side_plan *sides;     /* or NULL; only for REUSE_SWEEP, with a hint by the PTX route on the hot set */
};

struct reuse_launch {
    struct access hot, traffic; /* if both have hints, they are persisting and streaming, by one route */
    const struct cudaAccessPolicyWindow *window; /* as a launch attribute, or NULL */
    unsigned threads;                            /* in the grid of reuse_combine; 0 for one to each vector */
    cudaStream_t stream;
    map_encoder *encode;
};

cudaError_t reuse_combine(const struct reuse_job *job, const struct reuse_launch *launch);

/* Adds up the hot set. */
cudaError_t reuse_read_hot(const struct reuse_job *job, const struct reuse_launch *launch, struct sums *sums);

/* cuda::apply_access_property on the hot set, with HINT_PERSISTING or HINT_NORMAL. */
cudaError_t reuse_apply(const struct reuse_job *job, enum hint hint, cudaStream_t stream);

/* Fills an array in which `in` may lie anywhere (SEED_A), or the hot set (SEED_B). */
cudaError_t reuse_fill(void *array, uint64_t bytes, uint32_t seed, cudaStream_t stream);
cudaError_t reuse_poison_output(const struct reuse_job *job, cudaStream_t stream);

/*
 * Adds to `audit`, which is in device memory. Its sum is that of the hot set, for REUSE_NOTHING. For REUSE_COUNT it
 * takes the counts of so many `steps` back, after which the hot set must be as it was filled.
 */
cudaError_t reuse_audit(const struct reuse_job *job, uint32_t steps, struct audit *audit, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
