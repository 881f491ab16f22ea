/* A pool hands out memory again as soon as it can, and must never do so while that memory is in use. */
#include "suite/common/contents.h"
#include "suite/common/race.h"
#include "suite/pool/default_pool.h"

enum { SLOTS = 12, TURNS = 96, BYTES = 1 << 20 };

static bool overlap(const struct buffer *one, const struct buffer *other)
{
    uintptr_t start = (uintptr_t)one->device, other_start = (uintptr_t)other->device;

    return start < other_start + other->bytes && other_start < start + one->bytes;
}

struct slot {
    struct buffer buffer; /* without an address while the slot is empty */
    struct contents contents;
    cudaStream_t stream;
};

/* Nothing waits on the host, so the pool has only the order of the streams to go by. */
static bool empty_slot(struct race *race, struct slot *slot, cudaStream_t stream, uint64_t *wrong)
{
    struct trial *t = race->t;
    void *address = slot->buffer.device;

    slot->buffer.device = NULL;
    return !address || (race_follow(race, stream, slot->stream) &&
                        RUNTIME_OK(t, contents_check, slot->contents, address, slot->buffer.bytes, wrong, stream) &&
                        RUNTIME_OK(t, cudaFreeAsync, address, stream));
}

static bool fill_slot(const struct default_pool *pool, struct slot slots[SLOTS], struct slot *slot, uint32_t turn,
                      cudaStream_t stream)
{
    static const size_t sizes[] = {24, 4 * KIB + 4, 100000, 512 * KIB};
    struct buffer buffer;

    if (!default_pool_take(pool, &buffer, sizes[scramble_below(1, turn, COUNT_OF(sizes))], stream))
        return false;
    FOR_EACH (const struct slot, live, slots, SLOTS)
        if (live->buffer.device &&
            !expect_that(pool->t, "allocations are apart", !overlap(&buffer, &live->buffer),
                         "one of %zu bytes overlaps a live one of %zu", buffer.bytes, live->buffer.bytes))
            return false;
    *slot = (struct slot){buffer, {.seed = turn}, stream};
    return RUNTIME_OK(pool->t, contents_write, slot->contents, buffer.device, buffer.bytes, stream);
}

/* The first half stays in one stream. In the second, either stream frees what the other made. */
static void churn(const struct default_pool *pool, struct race *race)
{
    struct slot slots[SLOTS] = {0};
    uint64_t *wrong = (uint64_t *)(race->host + 1);

    *wrong = 0;
    for (uint32_t turn = 0; turn < TURNS; turn++) {
        struct slot *slot = &slots[scramble_below(2, turn, SLOTS)];
        cudaStream_t stream = turn >= TURNS / 2 && scramble_below(3, turn, 2) ? race->other : race->stream;

        if (!empty_slot(race, slot, stream, wrong) || !fill_slot(pool, slots, slot, turn, stream))
            break;
    }
    FOR_EACH (struct slot, slot, slots, SLOTS)
        empty_slot(race, slot, race->stream, wrong);
    if (RUNTIME_OK(pool->t, cudaDeviceSynchronize, ))
        expect_that(pool->t, "keeps the data", !*wrong, "the word at byte %ju of an allocation has changed",
                    (uintmax_t)(*wrong - 1) * 4);
}

/* A free is queued behind the producer. If the other stream gets that memory, it must be made to wait for both. */
static bool allocate_in_other_stream(struct race *race)
{
    const struct default_pool *pool = race->context;
    struct buffer freed, new;

    if (!default_pool_take(pool, &freed, BYTES, race->stream) ||
        !RUNTIME_OK(race->t, cudaFreeAsync, freed.device, race->stream) ||
        !default_pool_take(pool, &new, BYTES, race->other))
        return false;

    cudaStream_t behind = overlap(&freed, &new) ? race->other : race->stream;
    bool seen = queue_look(race, behind) && was_seen(race, behind);

    return RUNTIME_OK(race->t, cudaFreeAsync, new.device, race->other) && seen;
}

static void reuses_safely(struct trial *t)
{
    struct default_pool pool;
    struct race race;

    if (!default_pool_of_case(&pool, t) || !race_open(&race, t, cudaEventDisableTiming))
        return;
    race.context = &pool;
    expect_waits(&race, "another stream gets it only after the free", allocate_in_other_stream);
    if (!t->ended)
        churn(&pool, &race);
}

const struct check pool_reuse = {
    .id = "pool/reuse",
    .claim = "Within a stream and across streams, the default pool never hands out memory that is still in use.",
    .source = "cudaMallocAsync; cudaFreeAsync; cudaMemPoolAttr",
    .needs = NEEDS_GPU,
    .run = reuses_safely,
    INPUTS(default_pools),
};
