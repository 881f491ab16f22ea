/*
 * Keeps work that the CPU paces on a core that runs at full speed. A core whose other hardware thread is busy takes up
 * to twice as long, and in a virtual machine that thread is another guest's, which Linux cannot see.
 */
#ifndef HARNESS_TIMING_FAST_CORE_H
#define HARNESS_TIMING_FAST_CORE_H

#include "harness/machine/topology.h"

/*
 * A pace is the seconds that a fixed loop takes. Tries the cores beside `node` until one is near `wanted_pace`, so all
 * of them for 0, and leaves the calling thread unbound on the fastest. Returns that core's pace.
 */
double move_to_fast_core(const struct topology *topology, int node, double wanted_pace);

#endif
