/* A device's default pool, as a case borrows it. Functions that return false or NULL have ended the case. */
#ifndef SUITE_POOL_DEFAULT_POOL_H
#define SUITE_POOL_DEFAULT_POOL_H

#include "harness/trial/gpu.h"

struct default_pool {
    struct trial *t;
    const struct memory_kind *kind;
    cudaMemPool_t handle;
    cudaStream_t stream;
};

/* Of the kind `pool` or `managed-pool`. It is empty, keeps all that is freed, and is put back as it was afterwards. */
bool default_pool_open(struct default_pool *pool, struct trial *t, const struct memory_kind *kind);

/* By cudaMallocAsync, if that serves this pool. */
cudaError_t default_pool_allocate(const struct default_pool *pool, void **address, size_t bytes, cudaStream_t stream);

/* The same as a buffer, which the case frees. It skips the case for want of room. */
bool default_pool_take(const struct default_pool *pool, struct buffer *buffer, size_t bytes, cudaStream_t stream);

/* The checks' table, with a case for each of the two. */
extern const struct pool_input {
    struct input input;
    const char *kind;
} default_pools[2];

/* Opens the one that the case stands for. */
bool default_pool_of_case(struct default_pool *pool, struct trial *t);

#endif
