/* What the driver's own calls cost, and what they leave behind. */
#ifndef SUITE_ALLOCATION_ALLOCATION_H
#define SUITE_ALLOCATION_ALLOCATION_H

#include "harness/trial/trial.h"

/* In the order of their axis. Those from CALL_CONTEXT on have neither a memory nor a size. */
enum call {
    CALL_ALLOCATE,
    CALL_FREE,
    CALL_REGISTER,
    CALL_UNREGISTER,
    CALL_MAP,
    CALL_SET_ACCESS,
    CALL_REUSE,
    CALL_GROWTH,
    CALL_CONTEXT,
    CALL_INIT,
    CALL_STREAM,
    CALL_LAUNCH,
    CALL_GRAPH,
    CALL_SET_ASIDE,
};

extern const struct axis axis_call, axis_pool;

void measure_allocation(struct trial *t);

/* A buffer's life: it is allocated, shown to hold data, and released. */
struct cycle {
    struct buffer wanted; /* from trial_describe_buffer */
    uint32_t count;       /* of cycles so far */
    /* If set, a cycle releases the oldest of these in place of its own, and leaves its own there. */
    struct buffer *neighbours;
    double allocate_seconds, release_seconds;
};

/* False after ending the case. */
bool cycle_once(struct trial *t, struct cycle *cycle);

/*
 * Has two more buffers alive at any time. A buffer alone in its part of the address space also gets a page table, and
 * loses it again, which takes up to 1.8 times as long; whether it is alone would be chance.
 */
bool cycle_among_neighbours(struct trial *t, struct cycle *cycle);

#endif
