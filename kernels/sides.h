/*
 * Kernels in which each multiprocessor keeps to one side of L2. Of an aligned pair of chunks each side has one, but
 * which comes first differs from page to page. So the arrays are matched pair by pair, and within a pair by side: a
 * chunk of the output is made from those chunks of the inputs that lie on its own side.
 */
#ifndef KERNELS_SIDES_H
#define KERNELS_SIDES_H

#include <stdbool.h>
#include <stdint.h>

enum { SIDE_CHUNK_BYTES = 4096, SIDE_PAIR_BYTES = 2 * SIDE_CHUNK_BYTES, SIDE_PAGE_BYTES = 2 << 20 };

/* Of one buffer, as in a memlens_side_map. The table is in device memory. */
struct side_map {
    const unsigned char *pages;
    uint64_t first_page;
    uint32_t mask;
};

/* Each side deals its work out by a counter, in a line of its own. Cleared once; every kernel leaves them cleared. */
struct tickets {
    uint32_t drawn[2][32], blocks_done;
};

/* Its arrays are whole, aligned pairs. */
struct side_plan {
    struct side_map a, b, out;            /* for a hot set, `a` is the traffic's input and `b` the hot set */
    const unsigned char *multiprocessors; /* the side of each, by %smid, in device memory */
    unsigned multiprocessor_count;
    bool far; /* each keeps to the other side */
    struct tickets *tickets;
};

#endif
