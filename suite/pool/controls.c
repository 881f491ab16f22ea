/* What a pool keeps, what it gives back, and what it tells of that. */
#include "suite/common/check_support.h"
#include "suite/common/contents.h"
#include "suite/pool/default_pool.h"

/* A pool takes memory in pieces of 32 MiB, so this is more than one. */
enum { BYTES = 64 << 20, LIVE_BYTES = 1 << 20 };

static uint64_t attribute(const struct default_pool *pool, enum cudaMemPoolAttr which)
{
    uint64_t value = 0;

    RUNTIME_OK(pool->t, cudaMemPoolGetAttribute, pool->handle, which, &value);
    return value;
}

static bool set_attribute(const struct default_pool *pool, enum cudaMemPoolAttr which, uint64_t value)
{
    return RUNTIME_OK(pool->t, cudaMemPoolSetAttribute, pool->handle, which, &value);
}

static bool expect_bytes(const struct default_pool *pool, const char *what, enum cudaMemPoolAttr which, uint64_t least,
                         uint64_t most)
{
    uint64_t got = attribute(pool, which);

    return expect_that(pool->t, what, got >= least && got <= most, "expected %s %ju bytes, got %ju",
                       got < least ? "at least" : "at most", (uintmax_t)(got < least ? least : most), (uintmax_t)got);
}

static bool take(const struct default_pool *pool, struct buffer *buffer, size_t bytes)
{
    return default_pool_take(pool, buffer, bytes, pool->stream) &&
           RUNTIME_OK(pool->t, cudaStreamSynchronize, pool->stream);
}

static bool give_back(const struct default_pool *pool, const struct buffer *buffer)
{
    return RUNTIME_OK(pool->t, cudaFreeAsync, buffer->device, pool->stream) &&
           RUNTIME_OK(pool->t, cudaStreamSynchronize, pool->stream);
}

static bool use_once(const struct default_pool *pool)
{
    struct buffer buffer;

    return take(pool, &buffer, BYTES) && give_back(pool, &buffer);
}

static void keeps(struct trial *t)
{
    struct default_pool pool;

    if (!default_pool_of_case(&pool, t) || !use_once(&pool))
        return;
    expect_bytes(&pool, "reads back", cudaMemPoolAttrReleaseThreshold, UINT64_MAX, UINT64_MAX);
    expect_bytes(&pool, "reserved after a wait", cudaMemPoolAttrReservedMemCurrent, BYTES, UINT64_MAX);
}

const struct check pool_threshold = {
    .id = "pool/threshold",
    .claim = "Up to its release threshold, the default pool keeps freed memory across a wait.",
    .source = "cudaMemPoolSetAttribute",
    .needs = NEEDS_GPU,
    .run = keeps,
    INPUTS(default_pools),
};

static void releases(struct trial *t)
{
    struct default_pool pool;

    if (default_pool_of_case(&pool, t) && set_attribute(&pool, cudaMemPoolAttrReleaseThreshold, 0) && use_once(&pool))
        expect_bytes(&pool, "reserved after a wait", cudaMemPoolAttrReservedMemCurrent, 0, 0);
}

const struct check pool_release_at_wait = {
    .id = "pool/release",
    .claim = "With a release threshold of 0, the default pool gives freed memory back at the next wait.",
    .source = "cudaMemPoolSetAttribute",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_GPU,
    .run = releases,
    INPUTS(default_pools),
};

static bool trim_leaves(const struct default_pool *pool, const char *what, size_t keep, uint64_t least, uint64_t most)
{
    return RUNTIME_OK(pool->t, cudaMemPoolTrimTo, pool->handle, keep) &&
           expect_bytes(pool, what, cudaMemPoolAttrReservedMemCurrent, least, most);
}

static void trims(struct trial *t)
{
    const struct contents contents = {.seed = SEED_A};
    struct default_pool pool;
    struct buffer live;

    if (!default_pool_of_case(&pool, t) || !use_once(&pool))
        return;
    /* A pool that has less than it is asked to keep is left alone. */
    trim_leaves(&pool, "keeps what is asked", BYTES / 2,
                attribute(&pool, cudaMemPoolAttrReservedMemCurrent) < BYTES ? 0 : BYTES / 2, UINT64_MAX);
    if (!take(&pool, &live, LIVE_BYTES))
        return;
    if (buffer_write(t, &live, LIVE_BYTES, contents) &&
        trim_leaves(&pool, "spares live memory", 0, LIVE_BYTES, UINT64_MAX))
        expect_contents(t, "spares live memory", &live, LIVE_BYTES, contents);
    if (give_back(&pool, &live))
        trim_leaves(&pool, "gives the rest back", 0, 0, 0);
}

const struct check pool_trim = {
    .id = "pool/trim",
    .claim = "A trim gives back the default pool's unused memory, but for as much as it is asked to keep.",
    .source = "cudaMemPoolTrimTo",
    .needs = NEEDS_GPU,
    .run = trims,
    INPUTS(default_pools),
};

static void counts(struct trial *t)
{
    struct default_pool pool;
    struct buffer buffer;

    if (!default_pool_of_case(&pool, t) || !take(&pool, &buffer, BYTES))
        return;

    uint64_t reserved = attribute(&pool, cudaMemPoolAttrReservedMemCurrent);

    expect_bytes(&pool, "used", cudaMemPoolAttrUsedMemCurrent, BYTES, reserved);
    if (!give_back(&pool, &buffer) || !RUNTIME_OK(t, cudaMemPoolTrimTo, pool.handle, 0))
        return;
    expect_bytes(&pool, "used after the free", cudaMemPoolAttrUsedMemCurrent, 0, 0);
    expect_bytes(&pool, "most used", cudaMemPoolAttrUsedMemHigh, BYTES, UINT64_MAX);
    expect_bytes(&pool, "most reserved", cudaMemPoolAttrReservedMemHigh, reserved, UINT64_MAX);
    if (!set_attribute(&pool, cudaMemPoolAttrUsedMemHigh, 0) ||
        !set_attribute(&pool, cudaMemPoolAttrReservedMemHigh, 0))
        return;
    expect_bytes(&pool, "most used after a reset", cudaMemPoolAttrUsedMemHigh, 0, 0);
    expect_bytes(&pool, "most reserved after a reset", cudaMemPoolAttrReservedMemHigh, 0,
                 attribute(&pool, cudaMemPoolAttrReservedMemCurrent));
}

const struct check pool_counters = {
    .id = "pool/counters",
    .claim = "The default pool's counters follow an allocation and its free, and their high marks can be reset.",
    .source = "cudaMemPoolGetAttribute",
    .needs = NEEDS_GPU,
    .run = counts,
    INPUTS(default_pools),
};

static void expect_served_by(struct default_pool *pool, const char *what, cudaMemPool_t handle)
{
    struct default_pool serving = *pool;
    cudaMemPool_t current;
    struct buffer buffer;

    serving.handle = handle;
    if (RUNTIME_OK(pool->t, cudaDeviceGetMemPool, &current, pool->t->machine->gpu.ordinal) &&
        expect_that(pool->t, what, current == handle, "cudaDeviceGetMemPool names another pool") &&
        take(pool, &buffer, LIVE_BYTES)) {
        expect_bytes(&serving, what, cudaMemPoolAttrUsedMemCurrent, LIVE_BYTES, UINT64_MAX);
        give_back(pool, &buffer);
    }
}

static void follows_current(struct trial *t)
{
    int ordinal = t->machine->gpu.ordinal;
    const struct cudaMemPoolProps properties = {cudaMemAllocationTypePinned,
                                                .location = {.type = cudaMemLocationTypeDevice, .id = ordinal}};
    struct default_pool pool;
    cudaMemPool_t own;

    if (!default_pool_open(&pool, t, memory_kind_named("pool")) || !RUNTIME_OK(t, cudaMemPoolCreate, &own, &properties))
        return;
    expect_served_by(&pool, "the default pool", pool.handle);
    if (RUNTIME_OK(t, cudaDeviceSetMemPool, ordinal, own))
        expect_served_by(&pool, "one that was set", own);
    RUNTIME_OK(t, cudaDeviceSetMemPool, ordinal, pool.handle);
    RUNTIME_OK(t, cudaMemPoolDestroy, own);
}

const struct check pool_current = {
    .id = "pool/current",
    .claim = "cudaMallocAsync takes from the default pool, until another is made the device's current one.",
    .source = "cudaMallocAsync; cudaDeviceSetMemPool",
    .needs = NEEDS_POOLS,
    .run = follows_current,
};
