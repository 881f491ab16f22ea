/*
 * Keeps work that the CPU paces on a core that runs at full speed. A core whose other hardware thread is busy takes up
 * to twice as long, and in a virtual machine that thread is another guest's, which Linux cannot see.
 */
#ifndef HARNESS_TIMING_FAST_CORE_H
#define HARNESS_TIMING_FAST_CORE_H

#include "harness/machine/topology.h"

/*
 * A pace is the seconds that a fixed loop takes. If this core is well behind `*best_pace`, moves the calling thread to
 * a faster one beside `node`, and leaves it unbound there. `*best_pace` starts as 0, and is kept at the best that the
 * cores have lately shown.
 */
void move_to_fast_core(const struct topology *topology, int node, double *best_pace);

#endif
