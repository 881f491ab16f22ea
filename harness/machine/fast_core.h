/*
 * Keeps work that the CPU paces on a core that runs at full speed. A core whose other hardware thread is busy takes up
 * to twice as long, and in a virtual machine that thread is another guest's, which Linux cannot see.
 */
#ifndef HARNESS_MACHINE_FAST_CORE_H
#define HARNESS_MACHINE_FAST_CORE_H

#include "harness/machine/topology.h"

/* A pace is the seconds that a fixed loop takes. Starts as {0}. */
struct core_paces {
    double best;        /* of any core so far */
    double settled_for; /* in the last search: the best, unless no core came near it */
};

/* Takes the calling thread round the cores beside `node` until one is fast, for a short while. It ends unbound. */
void find_fast_core(const struct topology *topology, int node, struct core_paces *paces);

bool core_is_still_fast(const struct core_paces *paces);

#endif
