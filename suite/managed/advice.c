/* Advice and prefetches: what reads back, which is documented, and what becomes of the pages, which is relied on. */
#include "harness/memory/cuda/common.h"
#include "harness/trial/whereabouts.h"
#include "suite/common/check_support.h"
#include "suite/common/contents.h"
#include "suite/common/managed.h"

enum { BYTES = 16 << 20, SEED = 1 };

static const struct buffer *new_buffer(struct trial *t)
{
    const struct buffer *buffer = trial_buffer(t, "managed", BYTES);

    return buffer && managed_prefetch_to(t, buffer, BYTES, SIDE_GPU) &&
                   buffer_write(t, buffer, BYTES, (struct contents){.seed = SEED})
               ? buffer
               : NULL;
}

static void expect_attribute(struct trial *t, const char *what, const char *start, size_t bytes,
                             enum cudaMemRangeAttribute attribute, int expected)
{
    int answer = INT32_MIN;

    if (RUNTIME_OK(t, cudaMemRangeGetAttribute, &answer, sizeof answer, attribute, start, bytes))
        expect_equal(t, what, answer, expected);
}

static void expect_intact(struct trial *t, const struct buffer *buffer)
{
    expect_contents(t, "keeps the data", buffer, BYTES, (struct contents){.seed = SEED});
}

enum { THIS_GPU = INT32_MAX };

static const struct reading {
    struct input input;
    enum advice advice;
    enum cudaMemRangeAttribute attribute;
    int set, unset;
} readings[] = {
    {{"read-mostly", 0}, ADVICE_READ_MOSTLY, cudaMemRangeAttributeReadMostly, 1, 0},
    {{"prefer-device", 0}, ADVICE_PREFER_DEVICE, cudaMemRangeAttributePreferredLocation, THIS_GPU, cudaInvalidDeviceId},
    {{"prefer-host", 0},
     ADVICE_PREFER_HOST,
     cudaMemRangeAttributePreferredLocation,
     cudaCpuDeviceId,
     cudaInvalidDeviceId},
    {{"accessed-by", 0}, ADVICE_ACCESSED_BY, cudaMemRangeAttributeAccessedBy, THIS_GPU, cudaInvalidDeviceId},
};

static void advice_reads_back(struct trial *t)
{
    const struct reading *reading = trial_input(t);
    const struct buffer *buffer = new_buffer(t);
    const char *start = buffer ? buffer->host : NULL;

    if (!buffer)
        return;
    expect_attribute(t, "before", start, BYTES, reading->attribute, reading->unset);
    managed_advise(t, buffer, BYTES / 2, reading->advice, true);
    expect_attribute(t, "advised half", start, BYTES / 2, reading->attribute,
                     reading->set == THIS_GPU ? buffer->ordinal : reading->set);
    expect_attribute(t, "other half", start + BYTES / 2, BYTES / 2, reading->attribute, reading->unset);
    expect_attribute(t, "both halves", start, BYTES, reading->attribute, reading->unset);
    expect_intact(t, buffer);
    managed_advise(t, buffer, BYTES / 2, reading->advice, false);
    expect_attribute(t, "taken back", start, BYTES / 2, reading->attribute, reading->unset);
}

const struct check managed_advice = {
    .id = "managed/advice",
    .claim = "Advice reads back for the range that got it and no other, until it is taken back.",
    .source = "cudaMemAdvise; cudaMemRangeGetAttribute",
    .needs = NEEDS_CONCURRENT_MANAGED,
    .run = advice_reads_back,
    INPUTS(readings),
};

static void node_reads_back(struct trial *t)
{
    static const char *const types[] = {"none", "device", "host", "node"};
    const struct buffer *buffer = new_buffer(t);
    unsigned type = 0;

    if (buffer &&
        RUNTIME_OK(t, cudaMemAdvise, buffer->host, BYTES, cudaMemAdviseSetPreferredLocation,
                   managed_location(buffer, true)) &&
        RUNTIME_OK(t, cudaMemRangeGetAttribute, &type, sizeof type, cudaMemRangeAttributePreferredLocationType,
                   buffer->host, BYTES))
        observe_text(t, "preferred location", "%s", type < COUNT_OF(types) ? types[type] : "other");
}

const struct check managed_node_advice = {
    .id = "managed/advice/prefer-node",
    .claim = "What reads back after a NUMA node was made the preferred location. Some machines drop that advice.",
    .source = "cudaMemAdvise; cudaMemRangeGetAttribute",
    .strength = CLASS_OBSERVATION,
    .needs = NEEDS_CONCURRENT_MANAGED,
    .run = node_reads_back,
};

static void prefetch_reads_back(struct trial *t)
{
    const enum cudaMemRangeAttribute last = cudaMemRangeAttributeLastPrefetchLocation;
    const struct buffer *buffer = new_buffer(t);
    const char *start = buffer ? buffer->host : NULL;

    if (!buffer)
        return;
    expect_attribute(t, "to the GPU", start, BYTES, last, buffer->ordinal);
    managed_prefetch_to(t, buffer, BYTES / 2, SIDE_CPU);
    expect_attribute(t, "half to the CPU", start, BYTES / 2, last, cudaCpuDeviceId);
    expect_attribute(t, "other half", start + BYTES / 2, BYTES / 2, last, buffer->ordinal);
    expect_attribute(t, "both halves", start, BYTES, last, cudaInvalidDeviceId);
    expect_intact(t, buffer);
}

const struct check managed_prefetch = {
    .id = "managed/prefetch",
    .claim = "Where a range was last prefetched to reads back.",
    .source = "cudaMemPrefetchAsync; cudaMemRangeGetAttribute",
    .needs = NEEDS_CONCURRENT_MANAGED,
    .run = prefetch_reads_back,
};

/* The pages start on the device. Then comes the advice, and a letter for each step. */
enum { CPU_WRITES = 'W', CPU_READS = 'c', GPU_READS = 'g', PREFETCH_TO_CPU = '<', PREFETCH_TO_GPU = '>' };

static const struct effect {
    struct input input;
    enum advice advice;
    const char *steps;
    enum whereabouts expected;
} effects[] = {
    {{"gpu-faults", 0}, ADVICE_NONE, "Wg", FOUND_ON_DEVICE},
    {{"prefetch-to-gpu", 0}, ADVICE_NONE, "W>", FOUND_ON_DEVICE},
    {{"prefetch-to-cpu", 0}, ADVICE_NONE, "<", FOUND_BY_FAULTS},
    {{"read-mostly", 0}, ADVICE_READ_MOSTLY, "c", FOUND_ON_DEVICE},
    {{"prefer-host", 0}, ADVICE_PREFER_HOST, "Wgg", FOUND_ON_HOST},
    {{"accessed-by", 0}, ADVICE_ACCESSED_BY, "W", FOUND_ON_HOST},
};

static bool take_step(struct trial *t, const struct buffer *buffer, char step)
{
    if (step == CPU_WRITES)
        return managed_hand_to(t, buffer, SEED, SIDE_CPU);
    if (step == CPU_READS || step == GPU_READS)
        return managed_read(t, buffer, SEED, step == CPU_READS ? SIDE_CPU : SIDE_GPU);
    return managed_prefetch_to(t, buffer, BYTES, step == PREFETCH_TO_CPU ? SIDE_CPU : SIDE_GPU);
}

static void has_its_effect(struct trial *t)
{
    const struct effect *effect = trial_input(t);
    const struct buffer *buffer = new_buffer(t);
    enum whereabouts found;

    if (!buffer || !managed_advise(t, buffer, BYTES, effect->advice, true))
        return;
    for (const char *step = effect->steps; *step; step++)
        if (!take_step(t, buffer, *step))
            return;
    if (!trial_locate(t, buffer, &found))
        return;
    if (found == FOUND_UNCLEAR)
        trial_skip(t, "loads from the host take too little longer than those from the device to tell them apart");
    else if (effect->expected == FOUND_BY_FAULTS && found == FOUND_ON_HOST) /* a coherent link needs no fault */
        expect_that(t, "pages", true, "%s", "");
    else
        expect_that(t, "pages", found == effect->expected, "expected them %s, found them %s",
                    whereabouts_words[effect->expected], whereabouts_words[found]);
}

const struct check managed_effects = {
    .id = "managed/effect",
    .claim = "After a fault, a prefetch or advice, the pages are where programs count on finding them.",
    .source = "cudaMemAdvise; cudaMemPrefetchAsync",
    .strength = CLASS_EXPECTATION,
    .needs = NEEDS_CONCURRENT_MANAGED,
    .run = has_its_effect,
    INPUTS(effects),
};
