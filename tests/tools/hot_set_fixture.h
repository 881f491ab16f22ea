/* A hot set and traffic on the GPU, for programs that use libmemlens as a user would. */
#ifndef TOOLS_HOT_SET_FIXTURE_H
#define TOOLS_HOT_SET_FIXTURE_H

#include <stdio.h>
#include <stdlib.h>

#include "kernels/reuse.h"
#include "memlens.h"

#define MIB ((size_t)1 << 20)

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition);                                  \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

#define MUST(call) REQUIRE((call) == 0)

struct fixture {
    struct reuse_job job;
    cudaStream_t stream;
    struct sums *sums;
    size_t l2_bytes, set_aside_max, window_max;
};

static inline size_t device_attribute(enum cudaDeviceAttr which)
{
    int value;

    MUST(cudaDeviceGetAttribute(&value, which, 0));
    return (size_t)value;
}

static inline size_t set_aside_now(void)
{
    size_t bytes;

    MUST(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize));
    return bytes;
}

/* Exits with 77 where the set-aside cannot be controlled. */
static inline struct fixture fixture_open(enum reuse_pattern pattern, size_t hot_bytes, size_t traffic_bytes)
{
    struct fixture fixture = {
        .job = {pattern, .hot_bytes = hot_bytes / 4096 * 4096, .traffic_bytes = traffic_bytes / 4096 * 4096},
        .l2_bytes = device_attribute(cudaDevAttrL2CacheSize),
        .set_aside_max = device_attribute(cudaDevAttrMaxPersistingL2CacheSize),
        .window_max = device_attribute(cudaDevAttrMaxAccessPolicyWindowSize),
    };

    if (!fixture.set_aside_max || device_attribute(cudaDevAttrMpsEnabled)) {
        puts("skipped: the set-aside cannot be controlled here");
        exit(77);
    }
    MUST(cudaStreamCreateWithFlags(&fixture.stream, cudaStreamNonBlocking));
    MUST(cudaMalloc(&fixture.job.hot, fixture.job.hot_bytes));
    MUST(cudaMalloc(&fixture.job.in, fixture.job.traffic_bytes));
    MUST(cudaMalloc(&fixture.job.out, fixture.job.traffic_bytes));
    MUST(cudaMalloc((void **)&fixture.sums, sizeof *fixture.sums));
    MUST(reuse_fill(fixture.job.in, fixture.job.traffic_bytes, SEED_A, fixture.stream));
    MUST(reuse_fill(fixture.job.hot, fixture.job.hot_bytes, SEED_B, fixture.stream));
    MUST(cudaStreamSynchronize(fixture.stream));
    return fixture;
}

static inline void fixture_close(struct fixture *fixture)
{
    MUST(cudaFree(fixture->job.hot));
    MUST(cudaFree(fixture->job.in));
    MUST(cudaFree(fixture->job.out));
    MUST(cudaFree(fixture->sums));
    MUST(cudaStreamDestroy(fixture->stream));
}

/* Variants as in `memlens tune`: 1 is streaming traffic, 2 a persisting hot set, 3 both. */
static inline int fixture_step(void *user, const struct memlens_setting *candidate, void *stream)
{
    const struct fixture *fixture = user;
    struct reuse_launch launch = {
        .hot = {candidate->variant & 2 ? HINT_PERSISTING : HINT_NONE},
        .traffic = {candidate->variant & 1 ? HINT_STREAMING : HINT_NONE},
        .stream = stream,
    };

    if (fixture->job.pattern == REUSE_NOTHING)
        MUST(reuse_read_hot(&fixture->job, &launch, fixture->sums));
    return (int)reuse_combine(&fixture->job, &launch);
}

static inline struct memlens_workload fixture_workload(struct fixture *fixture)
{
    return (struct memlens_workload){fixture->job.hot, fixture->job.hot_bytes, fixture->stream, fixture_step,
                                     .user = fixture};
}

#endif
