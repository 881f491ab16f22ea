#include "libmemlens/src/clock.h"
#include "suite/allocation/allocation.h"
#include "suite/common/contents.h"

enum { NEIGHBOURS = 2 };

/* The last page is what a short allocation would lack. */
static bool holds_data(struct trial *t, const struct buffer *buffer, uint32_t seed)
{
    size_t skipped = (buffer->bytes - 1) / (4 * KIB) * (4 * KIB), bytes = buffer->bytes - skipped;
    struct buffer end = *buffer;

    end.host = end.host ? (char *)end.host + skipped : NULL;
    end.device = end.device ? (char *)end.device + skipped : NULL;
    return buffer_write(t, &end, bytes, (struct contents){.seed = seed}) &&
           buffer_verified(t, &end, bytes, (struct contents){.seed = seed});
}

bool cycle_once(struct trial *t, struct cycle *cycle)
{
    struct buffer buffer = cycle->wanted;
    const struct memory_operations *operations = operations_of(buffer.kind);
    struct error error;
    double start = clock_seconds();
    int status = operations->allocate(&buffer, &t->machine->gpu, &error);

    cycle->allocate_seconds = clock_seconds() - start;
    if (status == 0 && operations->confirm && !cycle->count)
        status = operations->confirm(&buffer, &error);
    if (trial_memory_ok(t, status, buffer.kind, buffer.bytes, &error))
        holds_data(t, &buffer, ++cycle->count);
    if (cycle->neighbours) {
        struct buffer oldest = cycle->neighbours[cycle->count % NEIGHBOURS];

        cycle->neighbours[cycle->count % NEIGHBOURS] = buffer;
        buffer = oldest;
    }
    start = clock_seconds();
    buffer_release(&buffer);
    cycle->release_seconds = clock_seconds() - start;
    return !t->ended;
}

static void release_neighbours(void *neighbours)
{
    FOR_EACH (struct buffer, buffer, (struct buffer *)neighbours, NEIGHBOURS)
        buffer_release(buffer);
}

bool cycle_among_neighbours(struct trial *t, struct cycle *cycle)
{
    struct buffer all;

    if (!trial_describe_buffer(t, cycle->wanted.kind, (NEIGHBOURS + 1) * cycle->wanted.bytes, &all))
        return false;
    cycle->neighbours = trial_allocate(t, NEIGHBOURS * sizeof *cycle->neighbours);
    if (cycle->neighbours)
        trial_defer(t, release_neighbours, cycle->neighbours);
    for (int i = 0; i < NEIGHBOURS && !t->ended; i++)
        cycle_once(t, cycle);
    return !t->ended;
}
