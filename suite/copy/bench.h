/*
 * Holds every form of copy and memset to a model on the host. A kernel, or for pageable memory the CPU, puts the
 * contents in place and fetches the result, so that no fault of the driver's copies can hide itself.
 */
#ifndef SUITE_COPY_BENCH_H
#define SUITE_COPY_BENCH_H

#include "harness/trial/gpu.h"
#include "suite/copy/forms.h"

enum { SMALL = 1, LARGE = 2 };

struct bench {
    struct trial *t;
    unsigned sizes;
    size_t bytes;
    const struct buffer *data, *poison, *fetched; /* pinned */
    bool captured;                                /* each call becomes a graph, which is then launched */
    struct operation operation;
    size_t turn; /* moves the offsets, so that nothing left in an array or a symbol can pass for the next copy */
};

/* False after ending the case. */
bool bench_open(struct bench *bench, struct trial *t, unsigned sizes);

#define PAIR_NAME "%s to %s"
enum { PAIR_NAME_BYTES = 2 * AXIS_VALUE_BYTES + 8 };

/* One row, for all forms and sizes. `from` is NULL for memsets. */
void try_pair(struct bench *bench, const struct buffer *from, const struct buffer *to);

#endif
