/* Hands managed memory to one side, and times its way to the other. */
#include "suite/migration/migration.h"

#include "harness/timing/measure.h"
#include "libmemlens/src/clock.h"
#include "suite/common/contents.h"
#include "suite/common/managed.h"

enum { REPETITIONS = 7 };

struct journey {
    struct trial *t;
    const struct buffer *buffer;
    enum advice advice;
    enum side to;
    bool prefetch;
    uint32_t seed;
    size_t made, incomplete; /* prefetches, and those after which reading took longer still */
};

/*
 * The GPU writes new contents each time, so that the CPU cannot pass with a stale copy. The advice is off meanwhile:
 * writing to memory that is read mostly takes a fault for every page.
 */
static bool sample(void *context, size_t repetition, double *seconds)
{
    struct journey *journey = context;
    struct trial *t = journey->t;
    const struct buffer *buffer = journey->buffer;

    (void)repetition;
    journey->seed += journey->to == SIDE_CPU;
    if (!managed_advise(t, buffer, buffer->bytes, journey->advice, false) ||
        !managed_hand_to(t, buffer, journey->seed, journey->to == SIDE_CPU ? SIDE_GPU : SIDE_CPU) ||
        !managed_advise(t, buffer, buffer->bytes, journey->advice, true))
        return false;

    double start = clock_seconds();

    if (journey->prefetch && !managed_prefetch_to(t, buffer, buffer->bytes, journey->to))
        return false;

    double sent = clock_seconds();

    if (!managed_read(t, buffer, journey->seed, journey->to))
        return false;

    double reading = clock_seconds() - sent;

    *seconds = journey->prefetch ? sent - start : reading;
    journey->made++;
    journey->incomplete += reading > *seconds;
    return true;
}

static void travel(struct journey *journey)
{
    struct trial *t = journey->t;
    size_t bytes = journey->buffer->bytes;
    struct samples seconds;

    if (!trial_time(t, sample, journey, REPETITIONS, &seconds) ||
        !managed_prefetch_to(t, journey->buffer, bytes, SIDE_GPU) ||
        !managed_read(t, journey->buffer, journey->seed, SIDE_GPU))
        return;
    if (2 * journey->incomplete > journey->made)
        trial_deny(t, "the prefetch is not known to have moved the pages: reading them took longer than it did");
    else
        report_bandwidth(t, (double)bytes, &seconds);
}

/* The CPU reads only a word of each page, so a rate is true only if that moves the page. False after skipping. */
static bool has_a_way_to_go(struct trial *t, enum move move, enum advice advice)
{
    const struct gpu *gpu = &t->machine->gpu;

    if (gpu->integrated)
        return trial_skip(t, "this GPU's memory is the host's");
    if (gpu->host_reaches_managed && move == MOVE_CPU_FAULTS && advice == ADVICE_PREFER_DEVICE)
        return trial_skip(t, "this host reads such pages on the GPU, and none moves");
    return true;
}

/* The next case may get the same buffer, so the advice is taken back. After an error it has a new worker. */
void measure_migration(struct trial *t)
{
    enum move move = cell_choice(t->cell, &axis_move);
    enum advice advice = cell_choice(t->cell, &axis_advice);
    size_t bytes = has_a_way_to_go(t, move, advice) ? trial_size(t) : 0;
    struct journey journey = {
        t,
        bytes ? trial_array(t, cell_value(t->cell, &axis_memory), bytes) : NULL,
        .advice = advice,
        .to = move == MOVE_CPU_FAULTS || move == MOVE_PREFETCH_TO_CPU ? SIDE_CPU : SIDE_GPU,
        .prefetch = move == MOVE_PREFETCH_TO_GPU || move == MOVE_PREFETCH_TO_CPU,
    };

    t->pages_may_move = true;
    if (!journey.buffer || !buffer_write(t, journey.buffer, bytes, (struct contents){.seed = journey.seed}))
        return;
    travel(&journey);
    managed_advise(t, journey.buffer, bytes, journey.advice, false);
}
